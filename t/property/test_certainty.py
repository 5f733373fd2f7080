"""Against what the engines really did: an exact figure is true, and a bound is on its side."""
import dataclasses

import oracle
import truth
from harness import PropertyTest, every_kernel, figures_of, generate, random_window, rows_of
from harness import window_options

STATISTICS = ("total_ns", "mean_ns", "p50_ns", "p95_ns", "p99_ns", "max_ns")
SHARES = ("busy_ns", "busy_pct", "idle_pct", "idle_runnable_pct", "idle_blocked_pct",
          "idle_empty_pct", "runnable_pct", "queued_pct")


def in_full(trace):
    """All that really happened, but for context saves where no `out` shows them."""
    for request in trace.real.requests:
        request.accuracy = "measured"
    if trace.accuracy == "measured":
        return trace.real
    return dataclasses.replace(trace.real, ctxsaves=[])


def without_signals(trace):
    kept = (line for line in trace.lines if b"signaled" not in line and b"notify" not in line)
    return dataclasses.replace(trace, data=b"".join(kept))


class Certainty(PropertyTest):
    def setUp(self):
        self.kinds = set()

    def assert_holds(self, name, kind, value, true, slack=0):
        if value is None or true is None:
            return
        true = true if isinstance(true, oracle.About) else oracle.About(true, 0)
        low, high = true.value - true.tolerance - slack, true.value + true.tolerance + slack
        self.kinds.add(kind)
        if kind in ("exact", "at-most"):
            self.assertGreaterEqual(value, low, f"{name} is called {kind}")
        if kind in ("exact", "at-least"):
            self.assertLessEqual(value, high, f"{name} is called {kind}")

    def check_figures(self, trace, window, *options):
        figures, real = figures_of(trace.data, *options), in_full(trace)
        expected = oracle.figures(real, window)
        for key in "busy_ns", "busy_pct", "idle_pct":
            self.assert_holds(f"gpu.{key}", figures["gpu"]["certainty"].get(key, "exact"),
                              figures["gpu"][key], expected["gpu"][key])
        for name, true in expected["engines"].items():
            engine = figures["engines"][name]
            for key in SHARES:
                self.assert_holds(f"{name}.{key}", engine["certainty"].get(key, "exact"),
                                  engine[key], true[key])
            for stage in oracle.REQUEST_STAGES:
                for key in STATISTICS:
                    self.assert_holds(f"{name}.{stage}.{key}",
                                      engine["certainty"].get(stage, "exact"), engine[stage][key],
                                      true[stage].get(key))
        busy = {row[:2]: row[-1] for row in oracle.clients(real, window)}
        for row in figures["clients"]:
            self.assert_holds(row["comm"], row["certainty"], row["busy_ns"],
                              busy.get((row["engine"], row["tid"]), 0))

    def check_rows(self, trace, slack=0):
        rows = rows_of(trace.data)
        for request in trace.real.requests:
            row = rows[request.name]
            kinds = dict(pair.split(":") for pair in (row["certainty"] or "").split())
            for stage in "queued", "runnable", "execute", "latency":
                self.assert_holds(f"{request.ctx}/{request.seqno}: {stage}",
                                  kinds.get(stage, "exact"), row[stage + "_ns"],
                                  getattr(request, stage + "_ns"), slack)

    def check(self, trace):
        window = random_window(trace, trace.random())
        self.check_figures(trace, in_full(trace).window)
        self.check_figures(trace, window, *window_options(window))
        self.check_rows(trace)

    def test_every_kernel(self):
        self.check_each(every_kernel(), self.check)
        self.assertEqual(self.kinds, {"exact", "at-most", "at-least", "estimate"})

    def check_late_ends(self, trace):
        figures = figures_of(trace.data)["window"]
        self.check_figures(trace, truth.Span(figures["start_ns"], figures["end_ns"]))
        self.check_rows(trace)

    def test_with_only_retires_as_ends(self):
        self.check_each((without_signals(generate(kernel, "--scale", scale))
                         for kernel in ("i915-stock", "i915-stock-4.18", "i915-guc")
                         for scale in ("1", "1.7")), self.check_late_ends)

    def check_only_outs(self, trace):
        """An `out` is then the done, so a request's time includes its context save."""
        self.check_rows(trace, slack=max(map(oracle.length, trace.real.ctxsaves)))
        rcs = figures_of(trace.data)["engines"]["rcs0"]
        self.assertEqual(rcs["certainty"], {"runnable": "estimate", "execute": "estimate",
                                            "runnable_pct": "estimate", "latency": "at-most"})

    def test_with_only_outs_as_ends(self):
        self.check_each((without_signals(generate(kernel, "--scale", "1.7", seed=seed))
                         for kernel in ("i915-6.1", "i915-5.2", "i915-4.12")
                         for seed in range(2)), self.check_only_outs)
