#include "account/track/compute/launches.h"

static int compare_calls(const void *a, const void *b)
{
	const struct api_call *left = a, *right = b;

	if (left->correlation != right->correlation)
		return compare_integers(left->correlation, right->correlation);
	return left->pid != right->pid ? compare_integers(left->pid, right->pid)
				       : compare_integers(left->start_ns, right->start_ns);
}

/* Each process counts its own correlations, so work of an unknown one needs a single candidate. */
static const struct api_call *launch_of(const struct compute_profile *profile,
					const struct operation *operation)
{
	int32_t pid = profile->threads.items[operation->thread].pid;
	struct api_call first = { operation->correlation, UNKNOWN, .pid = pid },
			last = { operation->correlation, INT64_MAX,
				 .pid = pid < 0 ? INT32_MAX : pid };
	size_t start = ARRAY_PLACE(profile->calls, &first, compare_calls),
	       end = ARRAY_PLACE(profile->calls, &last, compare_calls);

	return operation->correlation != UNKNOWN && start < end &&
			       profile->calls.items[start].pid == profile->calls.items[end - 1].pid
		       ? &profile->calls.items[start]
		       : NULL;
}

/* The pid of all the profile's threads, or -1 if they are of several processes. */
static int32_t only_pid(const struct compute_profile *profile)
{
	int32_t pid = -1;

	FOR_EACH(const struct host_thread, thread, profile->threads) {
		if (thread->pid >= 0 && pid >= 0 && thread->pid != pid)
			return -1;
		pid = thread->pid >= 0 ? thread->pid : pid;
	}
	return pid;
}

static int compare_operations(const void *a, const void *b)
{
	const struct operation *left = a, *right = b;
	int order = compare_integers(operation_first_ns(left), operation_first_ns(right));

	if (!order)
		order = compare_integers(left->start_ns, right->start_ns);
	return order ? order : compare_integers(left->end_ns, right->end_ns);
}

void launches_join(struct compute_profile *profile)
{
	uint32_t unknown = compute_thread(profile, UNKNOWN, UNKNOWN),
		 of_process = compute_thread(profile, only_pid(profile), UNKNOWN);

	ARRAY_SORT(profile->calls, compare_calls);
	FOR_EACH(struct operation, operation, profile->operations) {
		const struct api_call *launch = launch_of(profile, operation);

		if (launch)
			operation->thread = launch->thread;
		else if (operation->thread == unknown)
			operation->thread = of_process;
		/* Where the two clocks disagree, the time from the launch is unknown. */
		operation->launch_ns = launch && launch->start_ns <= operation->start_ns
					       ? launch->start_ns
					       : UNKNOWN;
	}
	free(profile->calls.items);
	memset(&profile->calls, 0, sizeof(profile->calls));
	ARRAY_SORT(profile->operations, compare_operations);
}

size_t launches_before(const struct compute_profile *profile, int64_t time_ns)
{
	struct operation first = { .launch_ns = time_ns, .start_ns = INT64_MIN };

	return ARRAY_PLACE(profile->operations, &first, compare_operations);
}
