"""Runs the generator and the program, which $GENERATE and $TRACE2STATS name."""
import csv
import dataclasses
import functools
import io
import json
import os
import random
import re
import subprocess
import tempfile
import unittest

import oracle
import truth

ACCURACIES = {
    "i915-4.12": "measured", "i915-4.12-short": "measured", "i915-5.2": "measured",
    "i915-6.1": "measured", "i915-guc": "inferred", "i915-stock": "upper-bound",
    "i915-stock-4.18": "upper-bound", "amdgpu": "inferred", "sched-6.12": "inferred",
    "sched-6.17": "inferred", "xe": "inferred",
}
KERNELS = list(ACCURACIES)
# No event shows its context saves, so the figures are only near the truth.
ACCURACIES["i915-probes"] = "measured"
NUMBERS_ITS_CONTEXTS = ("sched-6.12", "xe")
LOOKAHEAD_EVENTS = 20000
TIMESTAMP = re.compile(rb" (\d+)\.(\d+): ")

# Another $SEED tries other traces; a failure's message has the command that makes its trace.
FIRST_SEED = int(os.environ.get("SEED", "1"))


@dataclasses.dataclass
class Trace:
    kernel: str
    arguments: tuple
    data: bytes
    real: truth.Truth

    @functools.cached_property
    def truth(self):
        """As much of the real one as this kernel's events can tell."""
        if self.kernel == "amdgpu":
            return truth.without_dependencies(self.real)
        return truth.upper_bound(self.real) if self.accuracy == "upper-bound" else self.real

    @property
    def accuracy(self):
        return ACCURACIES[self.kernel]

    @property
    def lines(self):
        return self.data.splitlines(keepends=True)

    def __str__(self):
        return "generate " + " ".join(self.arguments)

    def random(self):
        return random.Random(str(self))


def generate(kernel, *options, seed=0, device=""):
    arguments = ("--kernel", kernel, "--seed", str(FIRST_SEED + seed), *options)
    with tempfile.NamedTemporaryFile("r", dir=".") as told, tempfile.TemporaryFile(dir=".") as out:
        subprocess.run([os.environ["GENERATE"], *arguments, "--truth", told.name],
                       stdout=out, check=True)
        out.seek(0)
        return Trace(kernel, arguments, out.read(), truth.read(told, ACCURACIES[kernel], device))


def generate_beyond_lookahead(kernel, *options):
    """Long enough for the program to account for some events before it has read the rest."""
    sample = generate(kernel, *options, "--requests", "200")
    requests = 200 * 1.5 * LOOKAHEAD_EVENTS / len(sample.lines)
    return generate(kernel, *options, "--requests", str(round(requests)))


def every_kernel(*options):
    """A light load in microseconds, and a heavy one in nanoseconds with seqnos that wrap."""
    for seed, kernel in enumerate(KERNELS):
        yield generate(kernel, *options, seed=seed)
        yield generate(kernel, "--scale", "1.7", "--ns", "--wrap", *options, seed=100 + seed)
    yield generate("i915-6.1", "--scale", "1.7", "--timeslice", "400us", *options, seed=200)


def run(data, *options, environment=None):
    return subprocess.run([os.environ["TRACE2STATS"], *options], input=data, capture_output=True,
                          env=environment, check=False)


def output_of(data, *options):
    result = run(data, *options)
    if result.returncode:
        raise AssertionError(f"exit {result.returncode} with {options}: {result.stderr.decode()}")
    return result.stdout.decode()


def figures_of(data, *options):
    return json.loads(output_of(data, "--json", *options))


def rows_of(data, *options):
    """The rows of --csv by their request's name, with numbers as such and None for unknown."""
    rows = [{key: int(cell) if cell.isdigit() else cell or None for key, cell in row.items()}
            for row in csv.DictReader(io.StringIO(output_of(data, "--csv", *options)))]
    by_name = {(row["tid"], row["add_ns"]): row for row in rows}
    assert len(by_name) == len(rows), "a request has two rows"
    return by_name


def time_of(line):
    whole, fraction = TIMESTAMP.search(line).groups()
    return int(whole + fraction.ljust(9, b"0"))


def window_options(window):
    start, end = (f"{ns // 10**9}.{ns % 10**9:09}" for ns in window)
    return "--from", start, "--to", end


def random_window(trace, chance):
    """Its ends lie between events, inside whatever was going on."""
    start, end = trace.truth.window
    third = (end - start) // 3
    return truth.Span(start + chance.randrange(third), end - chance.randrange(third))


def differences(actual, expected, path=""):
    """Keys that `expected` lacks are not compared."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            yield from differences(actual.get(key, "nothing"), value, f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list) and len(actual) == len(expected):
        for index, pair in enumerate(zip(actual, expected)):
            yield from differences(*pair, f"{path}[{index}]")
    elif not expected == actual:
        yield f"{path} is {str(actual)[:300]}, not {str(expected)[:300]}"


class PropertyTest(unittest.TestCase):
    def check_each(self, traces, check):
        for trace in traces:
            with self.subTest(trace=str(trace)):
                check(trace)

    def assert_matches(self, actual, expected):
        found = list(differences(actual, expected))
        if found:
            self.fail(f"{len(found)} differences:\n" + "\n".join(found[:8]))

    def assert_true_figures(self, figures, told, window):
        expected = oracle.figures(told, window)
        self.assertCountEqual(figures["engines"], expected["engines"])
        self.assert_matches(figures, expected)
        self.assertEqual(sorted((row["engine"], row["tid"], row["comm"], row["requests"],
                                 row["busy_ns"]) for row in figures["clients"]),
                         oracle.clients(told, window))

    def assert_true_rows(self, rows, trace):
        columns = ["engine", "seqno", "comm", "submit_ns", "start_ns", "done_ns"]
        columns += [stage + "_ns" for stage in oracle.REQUEST_STAGES]
        columns += ["preemptions"] * (trace.accuracy == "measured")
        columns += ["ctx"] * (trace.kernel not in NUMBERS_ITS_CONTEXTS)
        self.assertEqual(len(rows), len(trace.truth.requests))
        self.assert_matches(rows, {request.name: {key: getattr(request, key) for key in columns}
                                   for request in trace.truth.requests})

    def assert_adds_up(self, figures):
        """What must hold of any result, whatever part of a trace it came from."""
        duration, engines = figures["window"]["duration_ns"], figures["engines"]
        for name, engine in engines.items():
            clients = [row for row in figures["clients"] if row["engine"] == name]
            self.assertEqual(sum(row["requests"] for row in clients), engine["requests"], name)
            if engine["busy_ns"] is None or not duration:
                continue
            causes = [engine[f"idle_{cause}_pct"] for cause in ("runnable", "blocked", "empty")]
            self.assertEqual(sum(row["busy_ns"] for row in clients), engine["busy_ns"], name)
            self.assertTrue(0 <= engine["busy_ns"] <= duration, name)
            self.assertAlmostEqual(engine["busy_pct"] + engine["idle_pct"], 100, delta=0.002)
            self.assertGreaterEqual(min(cause or 0 for cause in causes), 0, name)
            if engine["idle_empty_pct"] is not None:
                self.assertAlmostEqual(sum(filter(None, causes)), engine["idle_pct"], delta=0.004)
        busy = [engine["busy_ns"] for engine in engines.values()]
        if busy and None not in busy:
            self.assertTrue(max(busy) <= figures["gpu"]["busy_ns"] <= min(sum(busy), duration))
