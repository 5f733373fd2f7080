/* Tells the records what the reader has learnt of the input. */
#include "account/account.h"
#include "parse/advice.h"

static void list_end_events(const struct trace *trace, struct strbuf *events)
{
	FOR_EACH(struct event_count *const, count, trace->counts) {
		const struct event_type *type = (*count)->type;

		if (!type || !event_names_request(type->kind))
			continue;
		type = decode_end_of(type);
		if (!strstr(events->text, type->name))
			strbuf_list(events, " and ", "%s:%s", type->system, type->name);
	}
}

void account_describe_input(struct overview *overview, const struct trace *trace)
{
	struct input *input = &overview->input;

	*input = (struct input){
		.malformed_lines = trace->malformed_lines,
		.lost_events = trace->lost_events,
		.cut_offset = trace->cut_offset,
		.overwritten = trace->overwritten,
		.has_wrong_time = trace->has_wrong_time,
		.cut_short = trace->cut_short,
		.kernel = *trace->kernel ? trace->kernel : NULL,
		.unseen_work = advice_unseen_work(trace, overview->loss.user_queues_in_window),
	};
	FOR_EACH(struct event_count *const, count, trace->counts)
		if ((*count)->count)
			ARRAY_PUSH(input->events) =
				(struct event_total){ (*count)->name, (*count)->count };
	for (size_t i = 0; i < MALFORMED_EXAMPLES && trace->malformed[i].text; i++)
		ARRAY_PUSH(input->examples) = (struct malformed_line){ trace->malformed[i].line,
								       trace->malformed[i].text };
	advice_list_events(trace, EVENT_BIT(EVENT_ADD), &input->add_events);
	advice_list_events(trace, WAIT_BEGIN_EVENTS | WAIT_END_EVENTS, &input->wait_events);
	list_end_events(trace, &input->end_events);
}
