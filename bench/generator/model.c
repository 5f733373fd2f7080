#include "bench/generator/model.h"

const struct task idle_task = { "swapper", 0, 0, 0 };
const struct task worker_task = { "kworker/u16:2", 88, 88, 0 };

int64_t model_round(const struct simulation *simulation, int64_t ns)
{
	return simulation->options->nanoseconds ? ns : (ns + US - 1) / US * US;
}

int64_t model_random_ns(struct simulation *simulation, int64_t low_ns, int64_t high_ns)
{
	return model_round(simulation, random_between(&simulation->random, low_ns, high_ns));
}

void model_after(struct simulation *simulation, int64_t delay_ns, action_fn *action, void *subject)
{
	agenda_add(&simulation->agenda, simulation->now_ns + model_round(simulation, delay_ns),
		   action, subject);
}

bool model_is_over(const struct simulation *simulation)
{
	return simulation->requests >= simulation->options->requests ||
	       simulation->now_ns - simulation->start_ns >= simulation->options->duration_ns;
}
