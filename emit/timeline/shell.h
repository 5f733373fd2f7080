/* The page without its data, as emit/page/page.mk put it together. */
#ifndef EMIT_TIMELINE_SHELL_H
#define EMIT_TIMELINE_SHELL_H

/* NULL if the build could not get vis-timeline. */
const char *shell_of_page(void);

#endif
