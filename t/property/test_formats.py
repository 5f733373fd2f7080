"""However a trace is written and scanned, it gives the same result."""
import os
import subprocess
import tempfile

from harness import KERNELS, PropertyTest, figures_of, generate, output_of, rows_of, run

MUTATION_BYTES = b"0123456789 \t:=,.[]-/xf?\r\0\xff"
ABOUT_CAUSES = ("no_cpu_events", "no_pids", "unknown_causes")


def without_pids(figures):
    """Causes are those of processes where there are pids, and so differ."""
    reports = figures["reports"] | {"causes": None, "slowest": [
        row | {"causes": None, "certainty": None} for row in figures["reports"]["slowest"]]}
    times = {name: stream["time"] for name, stream in figures.get("frames", {}).items()}
    warnings = [row for row in figures["warnings"] if row["code"] not in ABOUT_CAUSES]
    return figures | {"clients": [row | {"pid": None} for row in figures["clients"]],
                      "processes": [], "findings": [], "warnings": warnings, "reports": reports,
                      "frames": times}


def perf_script(path):
    """--force, because perf refuses a file whose owner it does not trust."""
    return subprocess.run(["perf", "script", "--force", "--ns", "-i", path], check=True,
                          stdin=subprocess.DEVNULL, capture_output=True).stdout


def trace_cmd(*arguments):
    return subprocess.run(["trace-cmd", *arguments], check=True, capture_output=True).stdout


class PerfData(PropertyTest):
    def check(self, text):
        options = text.arguments[4:]
        expected = without_pids(figures_of(text.data, "--report=all"))
        pids = {request.tid: request.pid for request in text.truth.requests}
        piped, filed = (generate(text.kernel, *options, "--format", name).data
                        for name in ("perf-pipe", "perf-data"))
        with tempfile.NamedTemporaryFile(dir=".") as file:
            file.write(filed)
            file.flush()
            for figures in (figures_of(piped, "--report=all"),
                            figures_of(b"", "--report=all", file.name)):
                self.assertEqual(without_pids(figures), expected)
                self.assertEqual({row["tid"]: row["pid"] for row in figures["clients"]}, pids)
            self.assert_true_rows(rows_of(b"", file.name), text)

    def test_equals_the_text(self):
        self.check_each((generate(kernel, "--ns") for kernel in KERNELS), self.check)

    def test_virtual_engines_beyond_the_lookahead(self):
        self.check(generate("i915-6.1", "--ns", "--virtual", "--wrap", "--requests", "3000"))


class RealPerf(PropertyTest):
    def check(self, trace):
        with tempfile.NamedTemporaryFile(dir=".") as file:
            file.write(trace.data)
            file.flush()
            printed = perf_script(file.name)
            direct = figures_of(b"", "--report=all", file.name)
        self.assertEqual(without_pids(figures_of(printed, "--report=all")), without_pids(direct))
        self.assert_true_figures(direct, trace.truth, trace.truth.window)

    def test_perf_script_prints_what_is_read_directly(self):
        self.check_each((generate(kernel, "--ns", "--format", "perf-data") for kernel in KERNELS),
                        self.check)


class TraceDat(PropertyTest):
    def check(self, trace):
        text = generate(trace.kernel, *trace.arguments[4:], "--format", "tracefs")
        expected = figures_of(text.data, "--report=all")
        self.assert_true_rows(rows_of(trace.data), trace)
        with tempfile.TemporaryDirectory(dir=".") as folder:
            with open(f"{folder}/6", "wb") as file:
                file.write(trace.data)
            for compression in ("none", "zstd"):
                trace_cmd("convert", "--file-version", "7", "--compression", compression,
                          "-i", f"{folder}/6", "-o", f"{folder}/{compression}")
            for name in ("6", "none", "zstd"):
                direct = figures_of(b"", "--report=all", f"{folder}/{name}")
                printed = trace_cmd("report", "-t", f"{folder}/{name}")
                self.assertEqual(direct, figures_of(printed, "--report=all"), name)
                self.assertEqual(without_pids(direct), without_pids(expected), name)

    def test_equals_what_trace_cmd_prints(self):
        self.check_each((generate(kernel, "--ns", "--format", "trace-dat") for kernel in KERNELS),
                        self.check)

    def test_pauses_too_long_for_a_record(self):
        self.check(generate("sched-6.17", "--ns", "--long-job", "3s", "--format", "trace-dat"))


class Perfetto(PropertyTest):
    def check_game(self, twin, names=("perfetto", "perfetto-older")):
        expected = figures_of(twin.data, "--report=all")
        for name in names:
            trace = generate(twin.kernel, *twin.arguments[4:-1], name)
            with tempfile.NamedTemporaryFile(dir=".") as file:
                file.write(trace.data)
                file.flush()
                self.assertEqual(figures_of(b"", "--report=all", file.name), expected, name)
            self.assertEqual(figures_of(trace.data, "--report=all"), expected, name)

    def check_desktop(self, twin):
        """The simulated perf.data has no marks or vblanks, and so only the trace.dat can serve."""
        expected = figures_of(twin.data, "--report=all")
        counts = expected["input"]["event_counts"]
        counts["print"] = counts.pop("tracing_mark_write")
        for name in ("perfetto", "perfetto-older"):
            trace = generate(twin.kernel, *twin.arguments[4:-1], name)
            figures = figures_of(trace.data, "--report=all")
            self.assertEqual(without_pids(figures), without_pids(expected), name)
            self.assertEqual({row["tid"]: row["pid"] for row in figures["clients"]},
                             {request.tid: request.pid for request in trace.truth.requests})
            self.assert_true_rows(rows_of(trace.data), trace)

    def test_equals_trace_dat(self):
        self.check_each((generate(kernel, "--ns", "--format", "trace-dat") for kernel in KERNELS),
                        self.check_desktop)

    def test_many_rounds(self):
        self.check_desktop(generate("i915-6.1", "--ns", "--virtual", "--wrap", "--requests",
                                    "12000", "--format", "trace-dat"))

    def test_frames_and_causes_equal_those_of_perf_data(self):
        game = "--ns", "--game", "4", "--duration", "2s", "--format", "perf-data"
        self.check_each((generate(kernel, *game) for kernel in KERNELS), self.check_game)

    def test_chains_of_threads(self):
        """Only compact sched tells whether an interrupt woke a thread."""
        self.check_game(generate("sched-6.17", "--ns", "--game", "70", "--threads", "30",
                                 "--duration", "10s", "--format", "perf-data"), ["perfetto"])


class Tracefs(PropertyTest):
    def check(self, trace):
        traced = generate(trace.kernel, "--format", "tracefs")
        self.assertEqual(output_of(traced.data, "--csv"), output_of(trace.data, "--csv"))

    def test_equals_perf_script(self):
        self.check_each(map(generate, KERNELS), self.check)


def mutate(line, chance):
    """The signs that give a line its structure are hit more often than chance would have it."""
    signs = [at for at, byte in enumerate(line) if byte in b"=:,."]
    at = chance.choice(signs) if signs and chance.random() < 0.3 else chance.randrange(len(line))
    noise = bytes(chance.choices(MUTATION_BYTES, k=chance.choice((1, 1, 2, 20))))
    return chance.choice((line[:at] + noise + line[at + len(noise):], line[:at] + noise + line[at:],
                          line[:at] + line[at + len(noise):], line[:at] + b"\n"))


def spoil_a_key(line, chance):
    """The line keeps its length and its spaces, by which a cached layout is found."""
    words = line.split(b"=")
    cut = chance.randrange(len(words))
    return b"_".join(filter(None, (b"=".join(words[:cut]), b"=".join(words[cut:]))))


class Scanners(PropertyTest):
    def assert_same_from_every_scanner(self, data):
        plain = {key: value for key, value in os.environ.items() if key != "TRACE2STATS_SCANNER"}
        for output in ("--json", "--csv"):
            best = run(data, output, environment=plain)
            self.assertEqual(best.returncode, 0, best.stderr)
            for scanner in ("portable", "none"):
                other = run(data, output, environment=plain | {"TRACE2STATS_SCANNER": scanner})
                self.assertEqual((other.returncode, other.stderr), (0, best.stderr), scanner)
                self.assert_matches(other.stdout.split(b"\n"), best.stdout.split(b"\n"))

    def check(self, trace):
        chance = trace.random()
        self.assert_same_from_every_scanner(trace.data)
        for damage in (mutate, spoil_a_key):
            self.assert_same_from_every_scanner(b"".join(
                damage(line, chance) if number > 50 and chance.random() < 0.1 else line
                for number, line in enumerate(trace.lines)))

    def test_agree_on_clean_and_mutated_lines(self):
        shapes = (), ("--ns", "--wrap", "--format", "tracefs")
        self.check_each((generate(kernel, *shape) for kernel in KERNELS for shape in shapes),
                        self.check)
