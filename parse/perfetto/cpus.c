#include "parse/perfetto/cpus.h"

/*
 * A round of several passes forgives a CPU that is read late. But a round gives no event until it
 * is all decoded, so a longer one would leave the accounting thread idle.
 */
#define LEAST_ROUND_ITEMS CAPACITY(8192)

/* This many take 16 MiB. */
#define MOST_ITEMS_BEFORE_TREE CAPACITY(262144)

/* Perfetto takes at most 256 pages from a CPU in one pass. They hold fewer events than this. */
#define MOST_ITEMS_OF_CPU CAPACITY(131072)

void cpus_init(struct cpus *cpus, struct trace *trace, struct rounds *rounds)
{
	*cpus = (struct cpus){ .trace = trace, .rounds = rounds, .pass = 1 };
}

bool cpus_fill_round(const struct cpus *cpus)
{
	size_t least = cpus->awaits_tree ? MOST_ITEMS_BEFORE_TREE : LEAST_ROUND_ITEMS;

	return cpus->trace->wants_promptness || cpus->rounds->current.count >= least;
}

/* Whether a CPU that was busy in this pass may still have events that belong in the last round. */
static bool has_backlog(const struct cpus *cpus)
{
	FOR_EACH(const struct bundled_cpu, cpu, cpus->all)
		if (cpu->pass == cpus->pass && cpu->last_ns < cpus->rounds->newest_ns)
			return true;
	return false;
}

/* Nothing marks the end of a pass, but then a CPU has its turn again. */
void cpus_await(struct cpus *cpus, const struct bundle *bundle)
{
	const struct bundled_cpu *cpu = ARRAY_AT(cpus->all, bundle->cpu);
	bool goes_on = bundle->cpu == cpus->last_cpu &&
		       cpus->rounds->current.count < cpus->turn_start + MOST_ITEMS_OF_CPU;

	if (goes_on)
		return;
	cpus->last_cpu = bundle->cpu;
	cpus->turn_start = cpus->rounds->current.count;
	if (cpu->pass != cpus->pass)
		return;
	if (cpus_fill_round(cpus) && !has_backlog(cpus)) {
		rounds_end(cpus->rounds);
		cpus->turn_start = 0;
	}
	cpus->pass++;
	cpus->whole_until_ns = cpus->trace->coverage.last_ns;
}

void cpus_add_loss(struct cpus *cpus, uint64_t events, int64_t time_ns)
{
	trace_add_lost(cpus->trace, events);
	rounds_add_loss(cpus->rounds, 0, time_ns);
}

void cpus_see_drop(struct cpus *cpus)
{
	cpus->drops++;
	cpus_add_loss(cpus, 1, max_ns(cpus->trace->coverage.last_ns, 0));
}

/*
 * A ring buffer has overwritten the CPU's first bundles if this one follows another. But beside
 * another session, the first bundle of all also gives a time, which is when this session began.
 */
static void see_first_bundle(struct cpus *cpus, const struct bundle *bundle, int64_t first_ns)
{
	struct trace *trace = cpus->trace;
	int64_t end_ns = bundle->previous_end_ns, earliest_ns = trace->coverage.first_ns;
	bool began_late = bundle->follows_loss ||
			  (end_ns > 0 &&
			   (!cpus->has_start || (earliest_ns != UNKNOWN && end_ns > earliest_ns)));
	int64_t start_ns = end_ns == UNKNOWN || bundle->follows_loss ? first_ns : end_ns;

	coverage_see_cpu(&trace->coverage, &trace->cpus, bundle->cpu, start_ns);
	cpus->tells_ends |= end_ns != UNKNOWN;
	if (began_late) {
		trace->overwritten = trace->coverage.overrun = true;
		cpus_add_loss(cpus, 1, start_ns);
	}
}

static bool follows_gap(const struct cpus *cpus, const struct bundled_cpu *cpu,
			const struct bundle *bundle)
{
	if (bundle->previous_end_ns != UNKNOWN && bundle->previous_end_is_kept)
		return bundle->follows_loss || bundle->previous_end_ns > cpu->last_ns;
	return bundle->follows_loss || cpu->drops != cpus->drops;
}

static void see_start(struct cpus *cpus, struct bundled_cpu *cpu, const struct bundle *bundle)
{
	int64_t first_ns = bundle_next_ns(bundle);
	bool has_gap = cpu->pass && follows_gap(cpus, cpu, bundle);

	if (first_ns == NO_MORE_NS)
		first_ns = max_ns(cpus->trace->coverage.last_ns, 0);
	if (!cpu->pass)
		see_first_bundle(cpus, bundle, first_ns);
	if (has_gap) {
		trace_add_lost(cpus->trace, 1);
		rounds_add_loss(cpus->rounds, cpus->trace->wants_frames ? cpu->last_ns : 0,
				first_ns);
	}
	if (has_gap || !cpu->pass)
		cpu->running = (struct running){ .tid = -1 };
	cpu->last_ns = max_ns(cpu->last_ns, bundle->previous_end_ns);
	cpu->pass = cpus->pass;
	cpu->drops = cpus->drops;
}

void cpus_read(struct cpus *cpus, struct bundle *bundle)
{
	struct bundled_cpu *cpu = &cpus->all.items[bundle->cpu];

	if (!bundle->last_ns)
		see_start(cpus, cpu, bundle);
	bundle_read(bundle, &cpu->running);
	cpu->last_ns = max_ns(cpu->last_ns, bundle->last_ns);
	if (bundle->has_errors && bundle_next_ns(bundle) == NO_MORE_NS) {
		cpus_add_loss(cpus, 1, max_ns(cpu->last_ns, cpus->whole_until_ns));
		cpu->running = (struct running){ .tid = -1 };
	}
}
