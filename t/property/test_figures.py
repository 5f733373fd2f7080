"""On whole, clean traces, the figures are the truth."""
import bisect
import heapq

import oracle
import truth
from harness import (LOOKAHEAD_EVENTS, KERNELS, PropertyTest, every_kernel, figures_of, generate,
                     generate_beyond_lookahead, rows_of, time_of)


class WholeTraceTest(PropertyTest):
    def check(self, trace):
        figures = figures_of(trace.data)
        self.assert_true_figures(figures, trace.truth, trace.truth.window)
        self.assert_adds_up(figures)
        self.assert_true_rows(rows_of(trace.data), trace)


class Workload(PropertyTest):
    def test_has_what_the_other_tests_rely_on(self):
        told = generate("i915-6.1", "--duration", "500ms").truth
        self.assertEqual(told.engines, ["bcs0", "rcs0", "vcs0", "vcs1", "vecs0"])
        self.assertTrue(any(request.preemptions for request in told.requests))
        self.assertTrue(any(request.merged for request in told.requests))
        self.assertTrue(told.waits and told.ctxsaves)
        for engine in told.engines:
            busy = oracle.on(engine, told.busy)
            self.assertEqual(oracle.total(busy, told.window), oracle.covered(busy, told.window))

    def test_depends_on_the_seed_alone(self):
        first, again, other = (generate("i915-6.1", seed=seed).data for seed in (0, 0, 1))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)


class EveryKernel(WholeTraceTest):
    def test_usual_load(self):
        self.check_each(every_kernel(), self.check)

    def test_many_contexts(self):
        self.check_each((generate(kernel, "--contexts", "60", "--scale", "1.5")
                         for kernel in KERNELS), self.check)


class Probes(PropertyTest):
    def check(self, trace):
        figures, true = figures_of(trace.data), oracle.figures(trace.truth, trace.truth.window)
        window_ns = figures["window"]["duration_ns"]
        self.assertCountEqual(figures["engines"], true["engines"])
        self.assertEqual(figures["warnings"], [])
        for name, engine in figures["engines"].items():
            self.assertEqual(engine["accuracy"], "inferred")
            self.assertEqual(engine["requests"], true["engines"][name]["requests"])
            self.assertAlmostEqual(engine["busy_ns"], true["engines"][name]["busy_ns"],
                                   delta=0.02 * window_ns)
        said = {(row["engine"], row["tid"]): row["busy_ns"] for row in figures["clients"]}
        for engine, tid, _, _, busy_ns in oracle.clients(trace.truth, trace.truth.window):
            self.assertAlmostEqual(said[engine, tid], busy_ns, delta=0.02 * window_ns)

    def test_preemption_timeslices_and_virtual_engines(self):
        loads = (), ("--scale", "1.7", "--timeslice", "400us"), ("--scale", "1.5", "--virtual")
        self.check_each((generate("i915-probes", "--duration", "2s", *load, seed=seed)
                         for load in loads for seed in range(3)), self.check)


class KilledClient(WholeTraceTest):
    def check_killed(self, trace):
        self.assertGreater(len(trace.truth.cancelled), 3)
        self.check_engines(trace, trace.data, "cancelled")
        unsignalled = b"".join(line for line in trace.lines if b"fence_signaled" not in line)
        self.check_engines(trace, unsignalled, "unfinished")

    def check_engines(self, trace, data, outcome):
        figures = figures_of(data)
        expected = oracle.figures(trace.truth, trace.truth.window)
        for name, engine in expected["engines"].items():
            engine[outcome] = trace.truth.cancelled.count(name)
        self.assert_matches(figures, expected)
        self.assertFalse(figures["input"]["damaged"])

    def test_is_charged_nothing_for_what_never_ran(self):
        self.check_each((generate(kernel, "--scale", "2.5", "--kill", "60ms", "--duration", length)
                         for kernel in ("sched-6.12", "sched-6.17", "xe")
                         for length in ("200ms", "5s")), self.check_killed)


class UpperBound(PropertyTest):
    def check(self, trace):
        for name, engine in figures_of(trace.data)["engines"].items():
            executes = oracle.on(name, trace.real.executes)
            self.assertGreaterEqual(engine["busy_ns"], oracle.total(executes, trace.real.window))
            self.assertEqual(engine["prompt_end_pct"], 100)

    def check_without_signals(self, trace):
        """Only retires end requests then, which must loosen the bound and never break it."""
        prompt = figures_of(trace.data)["engines"]
        late = figures_of(b"".join(line for line in trace.lines if b"_request_" in line))["engines"]
        for name, engine in prompt.items():
            self.assertEqual(late[name]["requests"], engine["requests"])
            self.assertGreater(late[name]["busy_ns"], engine["busy_ns"])
            self.assertEqual(late[name]["prompt_end_pct"], 0)

    def test_bounds(self):
        traces = [generate(kernel, seed=seed)
                  for kernel in ("i915-stock", "i915-stock-4.18") for seed in range(3)]
        self.check_each(traces, self.check)
        self.check_each(traces, self.check_without_signals)


class VirtualEngines(PropertyTest):
    def check(self, trace):
        figures, told = figures_of(trace.data), trace.truth
        placements = {(request.ctx, request.engine) for request in told.requests}
        self.assertGreater(len(placements), len(dict(placements)), "no context moved")
        self.assert_true_rows(rows_of(trace.data), trace)
        self.assert_adds_up(figures)
        self.assertEqual(figures["input"]["suspected_loss"], 0)
        self.assertEqual({name: engine["busy_ns"] for name, engine in figures["engines"].items()},
                         {name: oracle.total(oracle.on(name, told.busy), told.window)
                          for name in told.engines})

    def test_work_is_charged_where_it_ran(self):
        loads = (), ("--scale", "1.7"), ("--scale", "1.7", "--timeslice", "300us")
        self.check_each((generate("i915-6.1", "--virtual", *load, seed=seed)
                         for load in loads for seed in range(2)), self.check)


class BeyondTheLookAhead(WholeTraceTest):
    def check_long(self, trace):
        self.assertGreater(trace.data.count(b"\n"), 1.2 * LOOKAHEAD_EVENTS)
        self.check(trace)

    def test_long_traces(self):
        self.check_each(map(generate_beyond_lookahead, KERNELS), self.check_long)

    def test_deep_queues(self):
        self.check_each((generate_beyond_lookahead(kernel, "--in-flight", "2000")
                         for kernel in ("i915-6.1", "i915-guc", "sched-6.12", "xe")),
                        self.check_long)


class LongJob(PropertyTest):
    def check(self, trace):
        job = max(trace.truth.requests, key=lambda request: request.execute_ns)
        first, last = (bisect.bisect(trace.lines, ns, key=time_of)
                       for ns in (job.start_ns, job.done_ns))
        self.assertEqual(job.execute_ns, 8 * 10**9)
        self.assertGreater(last - first, 1.5 * LOOKAHEAD_EVENTS)
        self.assert_true_figures(figures_of(trace.data), trace.truth, trace.truth.window)

    def test_is_charged_in_full(self):
        self.check_each((generate(kernel, "--long-job", "8s", "--duration", "8.2s")
                         for kernel in ("amdgpu", "sched-6.12", "sched-6.17", "xe", "i915-guc")),
                        self.check)


class TwoGpus(PropertyTest):
    def test_stay_apart(self):
        pairs = ((("i915-6.1", "card0/"), ("sched-6.17", "0000:03:00.0/")),
                 (("i915-guc", "card0/"), ("xe", "0000:00:02.0/")),
                 (("i915-stock", "card0/"), ("amdgpu", "drm/")),
                 (("xe", "0000:00:02.0/"), ("sched-6.17", "0000:03:00.0/")))
        for pair in pairs:
            first, second = (generate(kernel, seed=seed, device=device)
                             for seed, (kernel, device) in enumerate(pair))
            with self.subTest(f"{first}; {second}"):
                both = truth.together(first.truth, second.truth)
                merged = b"".join(heapq.merge(first.lines, second.lines, key=time_of))
                self.assert_true_figures(figures_of(merged), both, both.window)
