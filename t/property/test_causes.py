"""Late frames get the cause that was planted, and causes add up to the whole."""
import collections
import csv
import io

import oracle
from harness import PropertyTest, every_kernel, figures_of, generate, output_of
from truth import Span

TELLING_KERNELS = ("sched-6.12", "sched-6.17", "xe", "i915-guc", "i915-6.1", "i915-probes")
CAUSES = ("gpu", "gpu_contention", "dependency", "driver", "cpu", "cpu_contention", "sleep",
          "outside_gpu", "unknown", "kernel_wait", "stopped", "display")


def game(kernel, form, *options, seed=0, duration="20s"):
    return generate(kernel, "--game", "4", "--duration", duration, "--format", form, *options,
                    seed=seed)


def frames_of(data, *options):
    return list(csv.DictReader(io.StringIO(output_of(data, "--frames-csv", *options))))


def late_of(frames):
    return {int(row["start_ns"]): (row["cause"], row["culprit"])
            for row in frames if row["late"] == "1"}


class LateFrames(PropertyTest):
    def assert_whole(self, frames):
        for row in frames:
            self.assertEqual(sum(int(row[cause + "_ns"]) for cause in CAUSES),
                             int(row["duration_ns"]))

    def assert_no_wrong_culprit(self, trace, frames):
        sure = [row for row in frames if row["certainty"] == "exact" and row["culprit"]]
        for start_ns, said in late_of(sure).items():
            self.assertEqual(said, trace.real.late_frames[start_ns], str(trace))

    def test_blame_no_bystander_where_interrupts_do_not_show(self):
        trace = game("sched-6.17", "perf-script", "--threads", "20")
        frames = frames_of(trace.data)
        self.assert_no_wrong_culprit(trace, frames)
        self.assertNotIn("worker", {row["culprit"] for row in frames})

    def test_have_their_true_cause_and_culprit(self):
        planted, right = collections.Counter(), collections.Counter()
        for seed, kernel in enumerate(TELLING_KERNELS):
            for form in ("tracefs", "perf-pipe"):
                trace = game(kernel, form, "--threads", "20", seed=seed)
                frames = frames_of(trace.data)
                late = late_of(frames)
                self.assert_whole(frames)
                # A few planted delays do not hit the frame, which is then on time.
                self.assertGreater(len(late), 0.97 * len(trace.real.late_frames), str(trace))
                for start_ns, said in late.items():
                    cause, culprit = trace.real.late_frames[start_ns]
                    planted[cause] += 1
                    right[cause] += said == (cause, culprit)
                self.assert_no_wrong_culprit(trace, frames)
        print(f"{right.total()} of {planted.total()} late frames have their cause and culprit")
        self.assertEqual(len(planted), 9)
        for cause, count in planted.items():
            self.assertGreaterEqual(right[cause], 0.99 * count, cause)

    def test_are_the_same_in_every_format(self):
        expected = frames_of(game("sched-6.17", "tracefs").data)
        for form in ("perf-script", "trace-dat"):
            self.assertEqual(frames_of(game("sched-6.17", form).data), expected, form)

    def test_beyond_the_history(self):
        trace = game("sched-6.17", "perf-pipe", duration="500s")
        self.assertGreater(len(trace.real.requests), 65536)
        frames = frames_of(trace.data)
        right = late_of(frames).items() & trace.real.late_frames.items()
        self.assertGreater(len(right), 0.999 * len(trace.real.late_frames))
        self.assert_no_wrong_culprit(trace, frames)

    def check_poor(self, trace, data, may_replace):
        frames = frames_of(data)
        self.assert_whole(frames)
        # On an upper bound, a request's whole life is taken for GPU work, as an estimate.
        frames = [row for row in frames if trace.accuracy != "upper-bound" or
                  (row["cause"], row["certainty"]) != ("gpu", "estimate")]
        for start_ns, said in late_of(frames).items():
            self.assertIn(said, (trace.real.late_frames[start_ns], (may_replace, "")))

    def test_get_no_wrong_culprit_from_a_poorer_trace(self):
        for kernel in ("i915-stock", "amdgpu"):
            trace = game(kernel, "perf-pipe")
            self.check_poor(trace, trace.data, "unknown")
        trace = game("sched-6.17", "tracefs")
        self.check_poor(trace, b"".join(line for line in trace.lines if b" sched_" not in line),
                        "outside_gpu")


class Requests(PropertyTest):
    def check(self, trace):
        reports = figures_of(trace.data, "--report=causes,slowest", "--top=100000")["reports"]
        requests, told = trace.truth.requests, trace.accuracy != "upper-bound"
        for row in reports["slowest"]:
            self.assertEqual(sum(row["causes"].values()), row["latency_ns"])
            self.assertTrue("gpu" in row["causes"] if told else
                            set(row["causes"]) <= {"gpu", "unknown"})
        for comm in {request.comm for request in requests}:
            own = [request for request in requests if request.comm == comm]
            rows = [row for row in reports["causes"] if row["comm"] == comm]
            self.assertEqual(sum(row["total_ns"] for row in rows),
                             sum(request.latency_ns for request in own))
            # This one has no dependencies, so its contention is that of its own requests alone.
            if comm == "gnome-shell" and told:
                self.assert_contention(trace, own, rows)

    def assert_contention(self, trace, own, rows):
        rivals = [hold for request in trace.truth.requests if request.comm == "Web Content"
                  for hold in request.slices if hold.engine == own[0].engine]
        self.assertEqual(sum(row["total_ns"] for row in rows if row["culprit"] == "Web Content"),
                         sum(oracle.total(rivals, Span(request.submit_ns, request.done_ns))
                             for request in own))

    def test_causes_add_up_and_contention_is_true(self):
        self.check_each(every_kernel(), self.check)
