/* What changed between two runs, as people read it. */
#ifndef EMIT_TEXT_CHANGES_H
#define EMIT_TEXT_CHANGES_H

#include "account/figures/verdict.h"
#include "base/strbuf.h"
#include "emit/text/grid.h"

/* A sentence on one of "changes". */
void view_change(struct strbuf *text, const char *lead, const struct change *change);

/* These three go in this order, and are empty without a baseline. */
void view_changes_lead(struct strbuf *text, const struct changes *changes, const char *label);
void view_changes(struct grid *grid, const struct changes *changes, size_t top);
void view_changes_rest(struct strbuf *text, const struct changes *changes, size_t top);

#endif
