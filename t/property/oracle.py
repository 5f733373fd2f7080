"""The figures that the truth implies, worked out slowly and from their definitions."""
import math
import statistics

from truth import Span

REQUEST_STAGES = ("queued", "runnable", "execute", "ctxsave", "latency")
STAGES = REQUEST_STAGES + ("wait",)
EXACT_PERCENTILES_UP_TO = 2048


class About:
    """Equals any number within the tolerance."""

    def __init__(self, value, tolerance):
        self.value, self.tolerance = value, tolerance

    def __eq__(self, other):
        return other is not None and abs(other - self.value) <= self.tolerance

    def __repr__(self):
        return f"{self.value} +/- {self.tolerance}"


def rounded(value):
    return About(value, 0.501)


def percent(part, whole):
    return About(100 * part / whole, 0.001)


def length(span):
    return span.end - span.start


def clipped(spans, window):
    cut = (Span(max(span.start, window.start), min(span.end, window.end)) for span in spans)
    return [span for span in cut if span.start < span.end]


def total(spans, window):
    return sum(map(length, clipped(spans, window)))


def union(spans):
    merged = []
    for start, end in sorted(span[:2] for span in spans):
        if merged and start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, end))
        else:
            merged.append(Span(start, end))
    return merged


def covered(spans, window):
    return total(union(spans), window)


def on(engine, items):
    return [item for item in items if item.engine == engine]


def finished(truth, window):
    return [request for request in truth.requests if window.start <= request.done_ns <= window.end]


def ended_waits(truth, window):
    return [wait for wait in truth.waits if window.start <= wait.end <= window.end]


def ready_spans(requests):
    return [Span(r.submit_ns, r.done_ns) for r in requests if r.submit_ns is not None]


def queued_spans(requests):
    return [Span(r.add_ns, r.submit_ns) for r in requests if r.submit_ns is not None]


def nearest_rank(values, share):
    return sorted(values)[math.ceil(len(values) * share / 100) - 1]


def stage_values(truth, engine, stage, window):
    if stage == "wait":
        return [length(wait) for wait in on(engine, ended_waits(truth, window))]
    values = (getattr(request, stage + "_ns") for request in on(engine, finished(truth, window)))
    return [value for value in values if value is not None]


def stage_figures(values):
    if not values:
        return {"count": 0, "mean_ns": None, "p50_ns": None, "max_ns": None}
    figures = {"count": len(values), "total_ns": sum(values), "max_ns": max(values),
               "mean_ns": rounded(sum(values) / len(values)),
               "stddev_ns": rounded(statistics.pstdev(values))}
    for share in (50, 95, 99):
        exact = nearest_rank(values, share)
        tolerance = exact / 100 if len(values) > EXACT_PERCENTILES_UP_TO else 0
        figures[f"p{share}_ns"] = About(exact, tolerance)
    return figures


def idle_by_cause(busy, ready, queued, window):
    busy_ns, ready_ns = covered(busy, window), covered(busy + ready, window)
    queued_ns = covered(busy + ready + queued, window)
    return {"idle_empty": length(window) - queued_ns, "idle_blocked": queued_ns - ready_ns,
            "idle_runnable": ready_ns - busy_ns}


def queue_figures(truth, engine, window):
    requests, duration = on(engine, truth.requests), length(window)
    ready, queued = ready_spans(requests), queued_spans(requests)
    idle = idle_by_cause(on(engine, truth.busy), ready, queued, window)
    runnable_ns = total(ready, window) - total(on(engine, truth.executes), window)
    figures = {f"{cause}_pct": percent(ns, duration) for cause, ns in idle.items()}
    figures["runnable_pct"] = percent(runnable_ns, duration)
    figures["queued_pct"] = percent(total(queued, window), duration)
    if requests[0].accuracy == "upper-bound":
        return dict.fromkeys(figures) | {"idle_empty_pct": figures["idle_empty_pct"]}
    return figures


def engine_figures(truth, engine, window):
    requests, duration = on(engine, finished(truth, window)), length(window)
    accuracy = on(engine, truth.requests)[0].accuracy
    measured = accuracy == "measured"
    busy_ns = total(on(engine, truth.busy), window)
    figures = {
        "accuracy": accuracy, "requests": len(requests), "unfinished": 0, "partial": 0,
        "requests_per_s": About(len(requests) * 1e9 / duration, 0.001),
        "merged": sum(request.merged for request in requests) if measured else None,
        "preemptions": sum(request.preemptions for request in requests) if measured else None,
        "busy_ns": busy_ns, "busy_pct": percent(busy_ns, duration),
        "idle_pct": percent(duration - busy_ns, duration),
    }
    if on(engine, truth.waits):
        figures["wait_pct"] = percent(total(on(engine, truth.waits), window), duration)
    for stage in STAGES:
        figures[stage] = stage_figures(stage_values(truth, engine, stage, window))
    return figures | queue_figures(truth, engine, window)


def listed_engines(truth, window):
    return [engine for engine in truth.engines
            if on(engine, finished(truth, window)) or total(on(engine, truth.busy), window)]


def clients(truth, window):
    """(engine, tid, comm, requests, busy_ns) for each row, sorted."""
    rows = {(r.engine, r.tid, r.comm): [0, 0] for r in truth.requests}
    for request in finished(truth, window):
        rows[request.engine, request.tid, request.comm][0] += 1
    for hold in truth.busy:
        row = rows.setdefault((hold.engine, hold.request.tid, hold.request.comm), [0, 0])
        row[1] += total([hold], window)
    return sorted(key + tuple(row) for key, row in rows.items() if any(row))


def figures(truth, window):
    gpu_ns, duration = covered(truth.busy, window), length(window)
    return {
        "window": {"start_ns": window.start, "end_ns": window.end, "duration_ns": duration},
        "input": {"malformed_lines": 0, "lost_events": 0, "suspected_loss": 0, "out_of_order": 0,
                  "damaged": False},
        "gpu": {"busy_ns": gpu_ns, "busy_pct": percent(gpu_ns, duration),
                "idle_pct": percent(duration - gpu_ns, duration)},
        "engines": {engine: engine_figures(truth, engine, window)
                    for engine in listed_engines(truth, window)},
    }
