#include "account/report/shares.h"

static void see_request(void *self, const struct request *request)
{
	shares_add(self, request, false);
}

const struct report clients_report = {
	.name = "clients",
	.title = "Clients by execute time (tail: requests over twice the median)",
	.by_engine = true,
	.state_size = sizeof(struct shares),
	.observer = { .request = see_request },
	.result = shares_result,
	.release = shares_release,
};
