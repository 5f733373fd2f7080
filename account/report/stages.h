/* What the stages and histogram reports have in common. */
#ifndef ACCOUNT_REPORT_STAGES_H
#define ACCOUNT_REPORT_STAGES_H

#include "account/report/report.h"

/* A row for each stage that has any request, on each engine, with the keys that `describe` gives.
 */
json_t *stages_rows(struct account *account, json_t *(*describe)(struct distribution *stage));

#endif
