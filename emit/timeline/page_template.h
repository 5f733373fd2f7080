/* The page without its data, as emit/page/page.mk put it together. */
#ifndef EMIT_TIMELINE_PAGE_TEMPLATE_H
#define EMIT_TIMELINE_PAGE_TEMPLATE_H

/* NULL if the build could not get vis-timeline. */
const char *page_template(void);

#endif
