#include "account/occupancy.h"

#include "account/account.h"
#include "account/clients.h"
#include "account/notify.h"
#include "account/ports.h"
#include "account/waits.h"

int64_t occupancy_held(const struct account *account, const struct engine *engine)
{
	return engine->held_ns + (engine->occupant ? account->now_ns - engine->occupied_ns : 0);
}

int64_t occupancy_held_by_others(const struct account *account, const struct request *request)
{
	const struct engine *engine = request->engine;
	bool own_turn = engine->occupant && engine->occupant->client == request->client;

	return (own_turn ? engine->held_ns : occupancy_held(account, engine)) -
	       request->client->held_ns;
}

static inline void count(const struct request *request, uint32_t step)
{
	struct engine *engine = request->engine;
	uint32_t ready = request->phase == PHASE_READY ? step : 0,
		 blocked = request->phase == PHASE_BLOCKED ? step : 0;

	engine->ready += ready;
	engine->blocked += blocked;
	if (request->client->selected) {
		engine->selected_ready += ready;
		engine->selected_blocked += blocked;
	}
}

void occupancy_set_phase(struct account *account, struct request *request, enum phase phase)
{
	if (request->doomed || request->claim)
		phase = PHASE_NONE;
	if (phase == request->phase)
		return;
	request->engine->counts_changed = true;
	count(request, UINT32_MAX);
	request->phase = (uint8_t)phase;
	count(request, 1);
	if (phase == PHASE_READY)
		request->others_base_ns = occupancy_held_by_others(account, request);
}

void occupancy_join_line(struct request *request)
{
	TAILQ_INSERT_TAIL(&request->engine->line, request, line_link);
	request->in_line = true;
}

void occupancy_leave_line(struct request *request)
{
	if (request->engine->last_rejoined == request)
		request->engine->last_rejoined = NULL;
	if (request->in_line)
		TAILQ_REMOVE(&request->engine->line, request, line_link);
	request->in_line = false;
}

void occupancy_move(struct account *account, struct request *request, struct engine *engine)
{
	struct engine *previous = request->engine;
	enum phase phase = request->phase;
	bool in_line = request->in_line || request->claim;
	int32_t waiting = (int32_t)waits_count_selected(request);

	claims_drop(account, request);
	occupancy_set_phase(account, request, PHASE_NONE);
	occupancy_leave_line(request);
	notify_expect(request, 0);
	occupancy_count_waits(previous, -waiting);
	request->engine = engine;
	occupancy_update(account, previous);
	request->client = clients_obtain(account, request->task, engine);
	occupancy_count_waits(engine, waiting);
	occupancy_set_phase(account, request, in_line ? PHASE_READY : phase);
	if (in_line)
		occupancy_join_line(request);
}

void occupancy_charge(struct account *account, struct request *request, const struct slice *slice,
		      int64_t in_window_ns)
{
	struct client *client = request->client;
	struct engine *engine = client->engine;
	int64_t length_ns = slice->end_ns - slice->start_ns;

	engine->held_ns += length_ns;
	client->held_ns += length_ns;
	client->busy_ns += in_window_ns;
	engine->listed |= engine->selected && in_window_ns;
	if (slice->ctxsave) {
		request->ctxsave_ns += length_ns;
		engine->longest_save_ns = max_ns(engine->longest_save_ns, length_ns);
	} else {
		request->result.preemptions +=
			request->execute_ns && slice->start_ns > request->slice_end_ns;
		request->start_ns = request->execute_ns ? request->start_ns : slice->start_ns;
		request->execute_ns += length_ns;
		request->slice_end_ns = slice->end_ns;
	}
	if (engine->selected)
		OBSERVERS_TELL(&account->observers, slice, slice);
	if (!slice->ctxsave && device_shows_submits(engine->device))
		request->ready_ns = slice->end_ns;
}

static void change_occupant(struct account *account, struct engine *engine,
			    struct request *occupant, bool saves)
{
	struct slice slice = { engine->occupant, engine, engine->occupied_ns, account->now_ns,
			       engine->occupant_saves };

	if (engine->occupant && slice.end_ns > slice.start_ns)
		occupancy_charge(account, engine->occupant, &slice,
				 window_overlap(&account->window, slice.start_ns, slice.end_ns));
	engine->occupant = occupant;
	engine->occupant_saves = saves;
	engine->occupied_ns = account->now_ns;
}

static inline struct load load_of(const struct engine *engine)
{
	bool selected_busy = engine->occupant && engine->occupant->client->selected;

	return (struct load){
		.state = engine->occupant  ? STATE_BUSY
			 : engine->ready   ? STATE_IDLE_RUNNABLE
			 : engine->blocked ? STATE_IDLE_BLOCKED
					   : STATE_IDLE_EMPTY,
		.selected_busy = selected_busy,
		.runnable = engine->selected_ready -
			    (selected_busy && engine->occupant->phase == PHASE_READY),
		.queued = engine->selected_blocked,
		.waiting = engine->waiting,
	};
}

void occupancy_update(struct account *account, struct engine *engine)
{
	struct request *holder = engine->device->accuracy == ACCURACY_MEASURED
					 ? ports_holder(engine)
					 : claims_first_sure(account, engine);
	struct request *occupant = holder ? holder : engine->saving;

	if (occupant != engine->occupant || (occupant != holder) != engine->occupant_saves)
		change_occupant(account, engine, occupant, occupant != holder);
	else if (!engine->counts_changed)
		return;
	engine->counts_changed = false;
	if (!engine->selected)
		return;

	struct load load = load_of(engine);

	totals_apply_load(&account->totals, engine, account->now_ns, load);
	if (account->observers.want_changes)
		sweep_add(&account->sweep,
			  &(struct change){ account->now_ns, engine,
					    occupant ? occupant->context : NULL, load,
					    occupant ? occupant->seqno : 0, 0 });
}

void occupancy_apply_frequencies(struct account *account)
{
	for (size_t i = 0; i < account->frequencies.count; i++) {
		totals_apply(&account->totals, &account->frequencies.items[i]);
		if (account->observers.want_changes)
			sweep_add(&account->sweep, &account->frequencies.items[i]);
	}
	account->frequencies.count = 0;
}

void occupancy_note_frequency(struct account *account, int64_t time_ns, uint32_t mhz)
{
	const size_t most_kept_back = 4096;

	account->has_frequencies = true;
	ARRAY_PUSH(account->frequencies) = (struct change){ .time_ns = time_ns, .mhz = mhz };
	if (account->frequencies.count < most_kept_back)
		return;
	account->now_ns = time_ns;
	occupancy_apply_frequencies(account);
}
