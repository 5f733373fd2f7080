/* A seeded generator of simulated GPU traces. It shares no code with the program that it tests. */
#include <stdlib.h>

#include "bench/generator/execlists.h"
#include "bench/generator/game.h"
#include "bench/generator/request.h"
#include "bench/generator/ring.h"
#include "bench/generator/tracer.h"
#include "bench/generator/truth.h"
#include "bench/generator/workload.h"

#define BOOTED_NS (86400 * SECOND)
#define FIRST_GLOBAL 7000

static const struct engine_spec {
	const char *intel_name, *amd_name, *class_name;
	uint32_t class, instance, xe_class;
} engine_specs[ENGINE_COUNT] = {
	[RENDER] = { "rcs0", "gfx_0.0.0", "rcs", 0, 0, 0 },
	[COPY] = { "bcs0", "sdma0", "bcs", 1, 0, 3 },
	[DECODE] = { "vcs0", "vcn_dec_0", "vcs", 2, 0, 1 },
	[ENCODE] = { "vcs1", "vcn_enc_0.0", "vcs", 2, 1, 1 },
	[ENHANCE] = { "vecs0", "comp_1.0.0", "vecs", 3, 0, 2 },
};

static void set_up_engine(struct engine *engine, enum engine_id id, const struct kernel *kernel)
{
	const struct engine_spec *spec = &engine_specs[id];

	*engine = (struct engine){
		.name = kernel->amd_rings ? spec->amd_name : spec->intel_name,
		.class_name = spec->class_name,
		.class = spec->class,
		.instance = spec->instance,
		.xe_class = spec->xe_class,
		.ring_number = id == ENHANCE ? kernel->enhance_ring : id,
		.global = FIRST_GLOBAL,
	};
	for (size_t priority = 0; priority < PRIORITY_COUNT; priority++)
		TAILQ_INIT(&engine->queues[priority]);
}

int main(int argc, char **argv)
{
	const struct options options = options_parse(argc, argv);
	struct simulation simulation = {
		.options = &options,
		.kernel = options.kernel,
		.tracer = tracer_new(&options, game_tracepoints),
		.truth = truth_open(options.truth_path),
		.submit = options.kernel->backend == BACKEND_EXECLISTS ? execlists_submit
								       : ring_submit,
		.see_done = options.switches ? game_see_done : workload_see_done,
		.random = options.seed,
		.start_ns = BOOTED_NS,
		.now_ns = BOOTED_NS,
	};

	for (enum engine_id id = 0; id < ENGINE_COUNT; id++)
		set_up_engine(&simulation.engines[id], id, options.kernel);
	(options.switches ? game_start : workload_start)(&simulation);
	for (struct appointment next; agenda_take(&simulation.agenda, &next);) {
		simulation.now_ns = next.time_ns;
		next.action(&simulation, next.subject);
	}
	tracer_finish(simulation.tracer);
	truth_close(simulation.truth);
	if (!simulation.game)
		workload_release(&simulation);
	free(simulation.game);
	requests_release(&simulation);
	agenda_release(&simulation.agenda);
	return 0;
}
