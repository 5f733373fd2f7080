"""Traces that are cut, out of order or have lost events."""
import oracle
from harness import (ACCURACIES, KERNELS, PropertyTest, every_kernel, figures_of, generate,
                     output_of, rows_of, time_of)
from truth import Span

# A cut shorter than this may hold no request event, or too few to show the kernel's kind.
SHORTEST_CUT = 150
LATEST_RETIRE_NS = 100_000_000


class Cuts(PropertyTest):
    def check_sane(self, trace, lines):
        figures = figures_of(b"".join(lines))
        window = Span(figures["window"]["start_ns"], figures["window"]["end_ns"])
        self.assert_adds_up(figures)
        self.assert_matches(figures["input"], {"damaged": False, "suspected_loss": 0})
        self.assertTrue(time_of(lines[0]) <= window.start <= window.end <= time_of(lines[-1]))
        for name in trace.truth.engines:
            engine = figures["engines"].get(name, {"busy_ns": 0})
            requests = oracle.on(name, trace.truth.requests)
            # An engine's first request may have waited behind one that the cut does not show.
            possible = oracle.on(name, trace.truth.busy) + oracle.ready_spans(requests)
            # There a request stays open until its late retire, which the cut may have taken.
            if trace.kernel == "i915-stock-4.18":
                possible += [Span(r.add_ns, window.end) for r in requests
                             if r.done_ns > time_of(lines[-1]) - LATEST_RETIRE_NS]
            self.assertLessEqual(engine["busy_ns"], oracle.covered(possible, window), name)
        return figures

    def check_nothing_is_missed(self, trace, figures):
        """i915 charges what still runs at the end, so a prefix has all the time up to there."""
        window = Span(figures["window"]["start_ns"], figures["window"]["end_ns"])
        for name, engine in figures["engines"].items():
            executes = oracle.on(name, trace.real.executes)
            self.assertGreaterEqual(engine["busy_ns"], oracle.total(executes, window), name)

    def check_prefixes(self, trace):
        lines, chance = trace.lines, trace.random()
        for end in chance.sample(range(SHORTEST_CUT, len(lines)), 4):
            with self.subTest(lines=f":{end}"):
                figures = self.check_sane(trace, lines[:end])
                if trace.kernel.startswith("i915"):
                    self.check_nothing_is_missed(trace, figures)
                added = [r for r in trace.truth.requests if r.add_ns <= time_of(lines[end - 1])]
                self.assertLessEqual(sum(engine["requests"] + engine["unfinished"]
                                         for engine in figures["engines"].values()), len(added))

    def check_suffixes(self, trace):
        lines, chance = trace.lines, trace.random()
        for start in chance.sample(range(1, len(lines) * 3 // 4), 4):
            with self.subTest(lines=f"{start}:"):
                self.check_sane(trace, lines[start:])

    def test_prefixes_and_suffixes_are_sane_and_not_damaged(self):
        traces = list(every_kernel())
        self.check_each(traces, self.check_prefixes)
        self.check_each(traces, self.check_suffixes)


class Loss(PropertyTest):
    def assert_damaged(self, lines):
        figures = figures_of(b"".join(lines))
        self.assert_matches(figures["input"], {"damaged": True, "lost_events": 0})
        self.assert_adds_up(figures)
        return figures

    def check_lost_stretches(self, trace):
        """Several, since a scheduler's ids show only the jobs that a stretch's ends cut through."""
        lines, chance = trace.lines, trace.random()
        for tenth in (8, 6, 4, 2):
            start = len(lines) * tenth // 10 + chance.randrange(20)
            del lines[start:start + len(lines) // 15]
        self.assert_damaged(lines)

    def check_missing_outs(self, trace):
        chance = trace.random()
        figures = self.assert_damaged(line for line in trace.lines
                                      if b"request_out" not in line or chance.random() > 0.2)
        for name, engine in figures["engines"].items():
            self.assertEqual(engine["requests"], len(oracle.on(name, trace.truth.requests)))

    def check_missing_ends(self, trace):
        """A job whose end is lost is charged nothing, so it cannot pin its engine."""
        ends = {request.done_ns for request in trace.random().sample(trace.truth.requests, 30)}
        figures = self.assert_damaged(line for line in trace.lines if time_of(line) not in ends)
        for name, engine in figures["engines"].items():
            ready = oracle.ready_spans(oracle.on(name, trace.truth.requests))
            self.assertLessEqual(engine["busy_ns"], oracle.covered(ready, trace.truth.window))

    def test_silently_lost_stretches(self):
        self.check_each(every_kernel(), self.check_lost_stretches)

    def test_missing_outs(self):
        self.check_each((generate(kernel) for kernel in KERNELS
                         if ACCURACIES[kernel] == "measured"), self.check_missing_outs)

    def test_missing_ends_of_jobs(self):
        self.check_each((generate(kernel, "--ns") for kernel in KERNELS
                         if not kernel.startswith("i915")), self.check_missing_ends)


def delay_lines(trace, share):
    """Lines of one instant keep their order, as they come from one CPU's buffer."""
    chance = trace.random()
    arrivals = {time: time + chance.randrange(2_000_000) * (chance.random() < share)
                for time in sorted(set(map(time_of, trace.lines)))}
    return b"".join(sorted(trace.lines, key=lambda line: arrivals[time_of(line)]))


class Disorder(PropertyTest):
    def check(self, trace):
        """When most lines are out of order, a warning is added but the figures still hold."""
        shuffled = delay_lines(trace, 0.15)
        self.assertNotEqual(shuffled, trace.data)
        self.assertEqual(output_of(shuffled, "--json", "--report=all"),
                         output_of(trace.data, "--json", "--report=all"))
        self.assert_true_rows(rows_of(delay_lines(trace, 1)), trace)

    def test_slightly_shuffled_lines_give_the_same(self):
        self.check_each(every_kernel("--duration", "100ms"), self.check)

    def test_beyond_the_lookahead(self):
        self.check(generate("i915-6.1", "--requests", "3000"))
