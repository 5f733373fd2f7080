/* Fills the page's table of notes: what belongs to no request and is no frame. */
#ifndef EMIT_TIMELINE_NOTE_TABLES_H
#define EMIT_TIMELINE_NOTE_TABLES_H

#include "emit/timeline/tables.h"

void note_tables_start(struct tables *tables);

/* Callbacks of the page's output. */
void note_tables_see_mark(void *output, const struct mark *mark);
void note_tables_see_state(void *output, const struct engine_state *state);
void note_tables_see_counter(void *output, const struct counter *counter);
void note_tables_see_thread(void *output, const struct thread_change *change);
void note_tables_see_boundary(void *output, const struct boundary *boundary);

/* Adds what is still open. */
void note_tables_finish(struct tables *tables);

#endif
