#include "account/model.h"

const char *const accuracy_names[] = { "upper-bound", "inferred", "measured" };
const char *const stage_names[] = { "queued", "runnable", "execute", "ctxsave", "latency", "wait" };
const char *const evidence_names[] = { NULL, "signal", "notify", "out", "retire" };
const char *const idle_names[] = { "idle_empty", "idle_blocked", "idle_runnable" };
