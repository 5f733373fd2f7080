#include "account/track/model.h"

#include "account/track/adds.h"
#include "account/track/fifo.h"

enum model model_for(const struct device *device)
{
	static const enum model models[] = {
		[ACCURACY_UPPER_BOUND] = MODEL_ADDS,
		[ACCURACY_INFERRED] = MODEL_FIFO,
		[ACCURACY_MEASURED] = MODEL_PORTS,
	};

	return models[device->accuracy];
}

bool model_begin(struct tracked_request *request)
{
	return request->engine->model == MODEL_ADDS && adds_begin(request);
}

bool model_previews(const struct tracked_engine *engine)
{
	return engine->model == MODEL_ADDS;
}

void model_preview(struct tracked_request *request)
{
	if (request->engine->model == MODEL_ADDS)
		adds_preview(request);
}

void model_dispatch(struct tracked_request *request)
{
	if (request->engine->model != MODEL_PORTS)
		fifo_append(request);
}

/* A kind of event that turns up late changes the model, so this asks the request instead. */
void model_withdraw(struct tracked_request *request)
{
	fifo_remove(request);
	notify_expect(request, 0);
}

struct tracked_request *model_holder(const struct tracked_engine *engine)
{
	return engine->model == MODEL_PORTS ? ports_holder(engine) : fifo_holder(engine);
}

bool model_trusts(const struct tracked_request *holder)
{
	return holder->engine->model == MODEL_PORTS || fifo_trusts(holder);
}

struct tracked_request *model_find_missing_out(const struct tracked_request *entering)
{
	return entering->engine->model == MODEL_PORTS ? ports_find_missing_out(entering) : NULL;
}

struct port_exit model_complete(const struct tracked_request *request)
{
	return request->engine->model == MODEL_PORTS ? ports_complete(request)
						     : (struct port_exit){ 0 };
}
