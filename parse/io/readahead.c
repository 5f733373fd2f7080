#include "parse/io/readahead.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

/* Enough to bridge a round of perf.data, which gives no event until it is all decoded. */
#define BATCHES 8
#define STACK_BYTES ((size_t)1 << 20)

struct readahead {
	void (*fill)(void *data, struct batch *batch);
	void *data;
	struct error *error;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	uint64_t filled, lent, returned;
	bool stopping;
	struct batch batches[BATCHES];
};

/*
 * Waking a thread is dear, so after the start each side is woken only when it has half of the
 * batches to work on. Returns whether another batch is wanted.
 */
static bool publish(struct readahead *ahead, bool last)
{
	pthread_mutex_lock(&ahead->lock);
	ahead->filled++;
	if (last || ahead->filled == 1 || ahead->filled - ahead->returned >= BATCHES / 2)
		pthread_cond_signal(&ahead->changed);
	while (!last && !ahead->stopping && ahead->filled - ahead->returned == BATCHES)
		pthread_cond_wait(&ahead->changed, &ahead->lock);

	bool more = !last && !ahead->stopping;

	pthread_mutex_unlock(&ahead->lock);
	return more;
}

static void give_up(void *self)
{
	struct readahead *ahead = self;
	struct batch *batch = &ahead->batches[ahead->filled % BATCHES];

	error_out_of_memory(ahead->error);
	batch->count = 0;
	batch->last = true;
	publish(ahead, true);
	pthread_exit(NULL);
}

static void *run(void *self)
{
	struct readahead *ahead = self;
	struct batch *batch;

	memory_set_handler(give_up, ahead);
	do {
		batch = &ahead->batches[ahead->filled % BATCHES];
		ahead->fill(ahead->data, batch);
	} while (publish(ahead, batch->last));
	return NULL;
}

struct readahead *readahead_start(void (*fill)(void *data, struct batch *batch), void *data,
				  struct error *error)
{
	cpu_set_t processors;
	pthread_attr_t attributes;

	if (!sched_getaffinity(0, sizeof(processors), &processors) && CPU_COUNT(&processors) < 2)
		return NULL;

	struct readahead *ahead = memory_zeroed(sizeof(*ahead));

	ahead->fill = fill;
	ahead->data = data;
	ahead->error = error;
	pthread_mutex_init(&ahead->lock, NULL);
	pthread_cond_init(&ahead->changed, NULL);
#ifdef M_ARENA_MAX
	/* A second arena and a default stack would take 72 MB of a limited address space. */
	mallopt(M_ARENA_MAX, 1);
#endif
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	if (pthread_create(&ahead->thread, &attributes, run, ahead)) {
		free(ahead);
		ahead = NULL;
	}
	pthread_attr_destroy(&attributes);
	return ahead;
}

struct batch *readahead_next(struct readahead *ahead)
{
	pthread_mutex_lock(&ahead->lock);
	ahead->returned = ahead->lent;
	if (ahead->filled - ahead->returned <= BATCHES / 2)
		pthread_cond_signal(&ahead->changed);
	while (ahead->filled == ahead->lent)
		pthread_cond_wait(&ahead->changed, &ahead->lock);
	pthread_mutex_unlock(&ahead->lock);
	return &ahead->batches[ahead->lent++ % BATCHES];
}

void readahead_stop(struct readahead *ahead)
{
	if (!ahead)
		return;
	pthread_mutex_lock(&ahead->lock);
	ahead->stopping = true;
	pthread_cond_signal(&ahead->changed);
	pthread_mutex_unlock(&ahead->lock);
	pthread_join(ahead->thread, NULL);
	for (; ahead->lent < ahead->filled; ahead->lent++) {
		const struct batch *unused = &ahead->batches[ahead->lent % BATCHES];

		for (size_t i = 0; i < unused->count; i++)
			event_release(&unused->events[i]);
	}
	pthread_cond_destroy(&ahead->changed);
	pthread_mutex_destroy(&ahead->lock);
	free(ahead);
}
