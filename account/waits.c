#include "account/waits.h"

#include <stdlib.h>

#include "account/account.h"
#include "account/clients.h"
#include "account/occupancy.h"

/* Bounds the search, and the memory, when ends of waits are missing. */
#define MAX_WAITS_ON_REQUEST 1024

struct open_wait {
	const struct task *task;
	int64_t start_ns;
	bool selected;
	struct open_wait *next;
};

static bool same_thread(const struct task *a, const struct task *b)
{
	return a == b || (a && b && a->tid >= 0 && a->tid == b->tid);
}

static struct open_wait **find(struct request *request, const struct task *task, size_t *passed)
{
	struct open_wait **link = &request->waits;

	for (*passed = 0; *link && !same_thread((*link)->task, task); link = &(*link)->next)
		++*passed;
	return link;
}

static void remove_wait(struct account *account, struct request *request, struct open_wait **link)
{
	struct open_wait *open = *link;

	occupancy_count_waits(request->engine, -open->selected);
	*link = open->next;
	open->next = account->spare_waits;
	account->spare_waits = open;
	identify_let_go(&account->identities, request);
}

/* The wait's end was lost, so what it has added to the total is taken back. */
static void cancel(struct account *account, struct request *request, struct open_wait **link)
{
	if ((*link)->selected && request->engine->selected)
		totals_of(&account->totals, request->engine)->wait_ns -= (double)window_overlap(
			&account->window, (*link)->start_ns, account->now_ns);
	remove_wait(account, request, link);
}

static void close_wait(struct account *account, struct request *request, struct open_wait **link,
		       bool finished)
{
	const struct open_wait *open = *link;
	struct wait wait = {
		request,	open->task,
		open->start_ns, account->now_ns,
		finished,	finished && window_holds(&account->window, account->now_ns)
	};

	if (open->selected && request->engine->selected) {
		if (wait.in_window)
			distribution_add(
				&totals_of(&account->totals, request->engine)->stages[STAGE_WAIT],
				wait.end_ns - wait.start_ns);
		OBSERVERS_TELL(&account->observers, wait, &wait);
	}
	remove_wait(account, request, link);
}

void waits_begin(struct account *account, struct request *request, const struct task *task)
{
	size_t passed;
	struct open_wait **earlier_wait = find(request, task, &passed), *open;

	if (passed >= MAX_WAITS_ON_REQUEST)
		return;
	if (*earlier_wait && task)
		cancel(account, request, earlier_wait);
	if (!request_is_open(request) && !request->ahead.wait_ends)
		return;
	open = account->spare_waits ? account->spare_waits : memory_zeroed(sizeof(*open));
	account->spare_waits = open->next;
	*open = (struct open_wait){ task, account->now_ns,
				    request->task ? request->client->selected
						  : clients_select(account, task),
				    request->waits };
	request->waits = open;
	request->references++;
	occupancy_count_waits(request->engine, open->selected);
}

void waits_end(struct account *account, struct request *request, const struct task *task)
{
	size_t passed;
	struct open_wait **link = find(request, task, &passed);

	request->ahead.wait_ends--;
	if (*link)
		close_wait(account, request, link, true);
	if (!request_is_open(request))
		waits_prune(account, request);
}

void waits_prune(struct account *account, struct request *request)
{
	while (request->waits && !request->ahead.wait_ends)
		cancel(account, request, &request->waits);
}

void waits_cut_off(struct account *account, struct request *request)
{
	while (request->waits)
		close_wait(account, request, &request->waits, false);
}

uint32_t waits_count_selected(const struct request *request)
{
	uint32_t count = 0;

	for (const struct open_wait *open = request->waits; open; open = open->next)
		count += open->selected;
	return count;
}

void waits_release(struct open_wait *list)
{
	while (list) {
		struct open_wait *next = list->next;

		free(list);
		list = next;
	}
}
