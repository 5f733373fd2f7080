"""Windows, filters and intervals choose what is reported, and change nothing else."""
import json
import re

import oracle
from harness import (PropertyTest, every_kernel, figures_of, generate, generate_beyond_lookahead,
                     output_of, random_window, rows_of, window_options)
from truth import Span


class Windows(PropertyTest):
    def check(self, trace):
        chance = trace.random()
        first, last = (trace.truth.requests[index].done_ns for index in (40, -40))
        for window in (random_window(trace, chance), Span(min(first, last), max(first, last))):
            figures = figures_of(trace.data, *window_options(window))
            self.assert_true_figures(figures, trace.truth, window)
            self.assert_adds_up(figures)

    def test_from_and_to_clip_exactly(self):
        self.check_each(every_kernel(), self.check)

    def test_relative_times(self):
        trace = generate("i915-6.1")
        start = trace.truth.window.start
        self.assert_true_figures(figures_of(trace.data, "--from", "+30ms", "--to", "+0.15s"),
                                 trace.truth, Span(start + 30_000_000, start + 150_000_000))

    def test_marks(self):
        for kernel in ("i915-6.1", "amdgpu"):
            trace = generate(kernel, "--format", "tracefs")
            figures = figures_of(trace.data, "--from", "mark:frame 3$", "--to", "mark:frame 9$")
            window = Span(trace.truth.marks["frame 3"], trace.truth.marks["frame 9"])
            self.assert_true_figures(figures, trace.truth, window)


class Filters(PropertyTest):
    def check_comm(self, trace):
        told, whole = trace.truth, figures_of(trace.data)
        comm = trace.random().choice(sorted({request.comm for request in told.requests}))
        self.assertEqual(rows_of(trace.data, "--comm", comm),
                         {name: row for name, row in rows_of(trace.data).items()
                          if row["comm"] == comm})
        figures = figures_of(trace.data, "--comm", comm)
        busy = [hold for hold in told.busy if hold.request.comm == comm]
        self.assertEqual(figures["gpu"]["busy_ns"], oracle.covered(busy, told.window))
        for name in {hold.engine for hold in busy}:
            latencies = [r.latency_ns for r in oracle.on(name, told.requests) if r.comm == comm]
            self.assert_matches(figures["engines"][name], {
                "requests": len(latencies), "latency": oracle.stage_figures(latencies),
                "busy_ns": oracle.total(oracle.on(name, busy), told.window),
                "idle_pct": whole["engines"][name]["idle_pct"]})

    def check_engine(self, trace):
        chosen = trace.random().sample(trace.truth.engines, 2)
        pattern = "|".join(map(re.escape, chosen))
        whole = figures_of(trace.data)["engines"]
        self.assertEqual(figures_of(trace.data, "--engine", pattern)["engines"],
                         {name: whole[name] for name in chosen})
        self.assertEqual(rows_of(trace.data, "--engine", pattern),
                         {name: row for name, row in rows_of(trace.data).items()
                          if row["engine"] in chosen})

    def test_change_no_request(self):
        traces = list(every_kernel("--duration", "100ms"))
        self.check_each(traces, self.check_comm)
        self.check_each(traces, self.check_engine)


class Intervals(PropertyTest):
    def check(self, trace, interval):
        lines = output_of(trace.data, "--json", "--interval", interval).splitlines()
        parts, whole = [json.loads(line) for line in lines], figures_of(trace.data)
        windows = [Span(part["window"]["start_ns"], part["window"]["end_ns"]) for part in parts]
        self.assertGreater(len(parts), 3)
        self.assertEqual([window.start for window in windows] + [trace.truth.window.end],
                         [trace.truth.window.start] + [window.end for window in windows])
        for part, window in zip(parts, windows):
            self.assertEqual(part["gpu"]["busy_ns"], oracle.covered(trace.truth.busy, window))
        for name, engine in whole["engines"].items():
            pieces = [part["engines"][name] for part in parts if name in part["engines"]]
            for key in ("requests", "busy_ns"):
                self.assertEqual(sum(piece[key] for piece in pieces), engine[key], (name, key))
            for stage in oracle.STAGES:
                for key in ("count", "total_ns"):
                    self.assertEqual(sum(piece[stage][key] or 0 for piece in pieces),
                                     engine[stage][key] or 0, (name, stage, key))

    def test_add_up_to_the_whole(self):
        self.check_each(every_kernel(), lambda trace: self.check(trace, "17ms"))

    def test_shorter_than_a_request(self):
        self.check(generate("i915-6.1", "--duration", "30ms"), "150us")

    def test_beyond_the_lookahead(self):
        kernels = ("i915-6.1", "i915-stock-4.18", "sched-6.12")
        self.check_each(map(generate_beyond_lookahead, kernels),
                        lambda trace: self.check(trace, "500ms"))
