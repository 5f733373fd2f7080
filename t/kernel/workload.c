/* SPDX-License-Identifier: MIT */
/* Usage: workload NAME[:COUNT]...
 * Runs clients of the pretend GPU side by side, each as a process of that name. */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "t/kernel/module/uapi.h"

enum {
	GFX,
	COMPUTE,
	COPY
};
static int gpu;

static void open_gpu(void)
{
	gpu = open("/dev/pretend_gpu", O_RDWR);
	if (gpu < 0)
		err(1, "/dev/pretend_gpu");
}

static uint32_t submit(uint32_t ring, uint32_t duration_us, uint32_t after)
{
	struct pretend_submit job = { ring, duration_us, after, 0 };

	if (ioctl(gpu, PRETEND_SUBMIT, &job))
		err(1, "submit");
	return job.job;
}

static void finish(uint32_t job)
{
	if (ioctl(gpu, PRETEND_WAIT, job))
		err(1, "wait");
}

static int64_t clock_us(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Under -icount one thread runs both CPUs, and a pause gives the other its turn. */
static void spin(clockid_t clock, int64_t us)
{
	for (int64_t end = clock_us(clock) + us; clock_us(clock) < end;)
		__builtin_ia32_pause();
}

static void think(int64_t us)
{
	spin(CLOCK_THREAD_CPUTIME_ID, us);
}

static void pin_to_cpu_1(void)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(1, &set);
	sched_setaffinity(0, sizeof(set), &set);
}

static void game(int32_t count)
{
	for (int32_t i = 0; i < count; i++) {
		submit(GFX, 2000, 0);
		submit(GFX, 1000, 0);
		finish(submit(GFX, 3000, 0));
		usleep(6000);
	}
}

static void compositor(int32_t count)
{
	for (int32_t i = 0; i < count; i++) {
		finish(submit(GFX, 1000, 0));
		usleep(12000);
	}
}

/* Upload, compute, draw: each waits for the one before, on another ring. */
static void pipeline(int32_t count)
{
	for (int32_t i = 0; i < count; i++) {
		finish(submit(GFX, 1500, submit(COMPUTE, 6000, submit(COPY, 3000, 0))));
		usleep(2000);
	}
}

/* Every 20th frame is late: 10, 50, 90... through the GPU, and 30, 70, 110... through the CPU. */
static void frames(int32_t count)
{
	int marker = open("/sys/kernel/tracing/trace_marker", O_WRONLY);

	for (int32_t i = 0; i < count; i++) {
		int before = ioctl(gpu, PRETEND_VBLANK);
		int64_t begin = clock_us(CLOCK_MONOTONIC);

		if (before < 0)
			err(1, "vblank");
		dprintf(marker, "frame %" PRId32 "\n", i);
		think(i % 40 == 30 ? 20000 : 1000);
		finish(submit(GFX, i % 40 == 10 ? 24000 : 5000, 0));
		printf("%" PRId32 ",%d,%" PRId64 ",%" PRId64 "\n", i, before, begin,
		       clock_us(CLOCK_MONOTONIC));
	}
}

/* With no display the call fails at once, but its probe has fired by then. The tenth frame is late.
 */
static void egl(int32_t count)
{
	void *library = dlopen("libEGL.so.1", RTLD_NOW);
	uint32_t (*swap_buffers)(void *display, void *surface) =
		library ? dlsym(library, "eglSwapBuffers") : NULL;

	if (!swap_buffers)
		errx(1, "%s", dlerror());
	for (int32_t i = 0; i < count; i++) {
		if (ioctl(gpu, PRETEND_VBLANK) < 0)
			err(1, "vblank");
		swap_buffers(NULL, NULL);
		finish(submit(GFX, i == 10 ? 24000 : 5000, 0));
	}
}

static void starved(int32_t count)
{
	pin_to_cpu_1();
	setpriority(PRIO_PROCESS, 0, 10);
	for (int32_t i = 0; i < count; i++) {
		think(1000);
		finish(submit(GFX, 4000, 0));
	}
}

/* Sleeps for COUNT ms, then spins for as long. */
static void hog(int32_t count)
{
	pin_to_cpu_1();
	usleep(count * 1000);

	int64_t begin = clock_us(CLOCK_MONOTONIC);

	spin(CLOCK_MONOTONIC, count * 1000L);
	printf("hog,%" PRId64 ",%" PRId64 "\n", begin, clock_us(CLOCK_MONOTONIC));
}

static void flood(int32_t count)
{
	for (int32_t i = 0; i < count; i++) {
		uint32_t job = submit(i % 3, 200, 0);

		if (i % 24 == 23 || i >= count - 3)
			finish(job);
	}
}

/* Fills the scheduler's queue far beyond the ring's depth. */
static void batch(int32_t count)
{
	uint32_t job = 0;

	for (int32_t i = 0; i < count; i++)
		job = submit(COMPUTE, 5000, 0);
	finish(job);
}

/* Dies with its jobs queued. The scheduler drops those that have not run within a second. */
static void killed(int32_t count)
{
	for (int32_t i = 0; i < count; i++)
		submit(GFX, 5000, 0);
	raise(SIGKILL);
}

/* Two contexts on one ring, of which the second needs the first's result. */
static void relay(int32_t count)
{
	int first = gpu;

	open_gpu();
	for (int second = gpu; count--; usleep(9000)) {
		gpu = first;
		submit(GFX, 500, 0);

		uint32_t job = submit(GFX, 2000, submit(COPY, 1000, 0));

		gpu = second;
		finish(submit(GFX, 700, job));
	}
}

static void *submit_for_main_thread(void *count)
{
	prctl(PR_SET_NAME, "threaded:cs0");
	compositor(*(int32_t *)count);
	return NULL;
}

/* As with Mesa, the main thread submits nothing. */
static void threaded(int32_t count)
{
	pthread_t threads[2];

	for (size_t i = 0; i < 2; i++)
		if (pthread_create(&threads[i], NULL, submit_for_main_thread, &count))
			errx(1, "cannot start a thread");
	for (size_t i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);
}

static const struct client {
	const char *name;
	void (*run)(int32_t count);
} clients[] = {
	{ "batch", batch },
	{ "compositor", compositor },
	{ "egl", egl },
	{ "flood", flood },
	{ "frames", frames },
	{ "game", game },
	{ "hog", hog },
	{ "killed", killed },
	{ "pipeline", pipeline },
	{ "relay", relay },
	{ "starved", starved },
	{ "threaded", threaded },
	{ 0 },
};

static _Noreturn void be_client(char *argument)
{
	const char *name = strsep(&argument, ":");
	const struct client *client = clients;

	while (client->name && strcmp(name, client->name) != 0)
		client++;
	if (!client->name)
		errx(2, "no client is called %s", name);
	prctl(PR_SET_NAME, name);
	open_gpu();
	client->run(argument ? (int32_t)strtol(argument, NULL, 10) : 100);
	exit(0);
}

int main(int argc, char **argv)
{
	int status, failed = 0;

	for (int i = 1; i < argc; i++)
		if (!fork())
			be_client(argv[i]);
	while (wait(&status) > 0)
		failed |= WIFEXITED(status) && WEXITSTATUS(status);
	return failed;
}
