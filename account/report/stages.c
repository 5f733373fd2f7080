#include "account/report/stages.h"

json_t *stages_rows(struct account *account, json_t *(*describe)(struct distribution *stage))
{
	const struct engine *engines[MAX_ENGINES];
	size_t count = engines_listed(&account->engines, engines);
	json_t *rows = json_array();

	for (size_t i = 0; i < count; i++) {
		struct distribution *stages = totals_of(&account->totals, engines[i])->stages;

		for (size_t stage = 0; stage < STAGE_COUNT; stage++)
			if (stages[stage].count)
				json_object_update_new(
					values_append(rows, json_pack("{ssss}", "engine",
								      engines[i]->name, "stage",
								      stage_names[stage])),
					describe(&stages[stage]));
	}
	return rows;
}

static json_t *describe(struct distribution *stage)
{
	return figures_of_stage(stage, true);
}

static json_t *result(void *self)
{
	return stages_rows(((struct report_base *)self)->account, describe);
}

const struct report stages_report = {
	.name = "stages",
	.title = "Stages of a request's life",
	.table_only = true,
	.state_size = sizeof(struct report_base),
	.result = result,
};
