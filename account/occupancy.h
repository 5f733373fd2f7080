/* Who holds each engine, what waits for it, and the slices of time that follow from that. */
#ifndef ACCOUNT_OCCUPANCY_H
#define ACCOUNT_OCCUPANCY_H

#include "account/model.h"

struct account;

/* These change the engine's state; occupancy_update() then makes it count from now. */
void occupancy_set_phase(struct account *account, struct request *request, enum phase phase);
void occupancy_join_line(struct request *request);
void occupancy_leave_line(struct request *request);
void occupancy_move(struct account *account, struct request *request, struct engine *engine);

static inline void occupancy_count_waits(struct engine *engine, int32_t more)
{
	engine->waiting += (uint32_t)more;
	engine->counts_changed = true;
}

void occupancy_update(struct account *account, struct engine *engine);
void occupancy_note_frequency(struct account *account, int64_t time_ns, uint32_t mhz);
void occupancy_apply_frequencies(struct account *account);

/* Gives a request a slice, of which `in_window_ns` lies in the window. */
void occupancy_charge(struct account *account, struct request *request, const struct slice *slice,
		      int64_t in_window_ns);

/* How long the engine has been held so far: by anyone, and by others than the request's client. */
int64_t occupancy_held(const struct account *account, const struct engine *engine);
int64_t occupancy_held_by_others(const struct account *account, const struct request *request);

#endif
