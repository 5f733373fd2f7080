"""Usage: truth.py TRUTH RESULT [FIGURE...]

Holds what `trace2stats --json` said against what the pretend GPU did, and prints each figure that
is off. FIGUREs are among busy, latency, queued, runnable, wait and clients; the default is all.
RESULT may be the lines of --interval, which are added up. $TOLERANCE_PCT replaces the 2%, and
$TOLERANCE_US the 15 us a job.
"""
import collections
import csv
import json
import os
import sys
import types

TOLERANCE = float(os.environ.get("TOLERANCE_PCT", "2")) / 100
# The truth has the end of a job, and its fence is signalled a traced interrupt later.
TOLERANCE_NS_EACH = int(os.environ.get("TOLERANCE_US", "15")) * 1000
STAGES = {"latency": ("push_ns", "end_ns"), "queued": ("push_ns", "ready_ns"),
          "runnable": ("ready_ns", "start_ns"), "wait": ("wait_start_ns", "wait_end_ns")}


def read_jobs(path):
    """The jobs that ended, each with the time at which it was ready."""
    with open(path) as file:
        jobs = [types.SimpleNamespace(**{key: int(cell) if cell.isdigit() else cell
                                         for key, cell in row.items()})
                for row in csv.DictReader(file)]
    entities = collections.defaultdict(int)
    for job in jobs:
        blocker = jobs[job.after - 1] if job.after else job
        # On its own ring, the scheduler holds a job back only until its blocker has been run.
        released_ns = (0 if blocker.fence_context == job.fence_context else
                       blocker.run_ns if blocker.ring == job.ring else blocker.end_ns)
        job.ready_ns = max(job.push_ns, released_ns, entities[job.fence_context])
        entities[job.fence_context] = job.ready_ns
    return [job for job in jobs if job.end_ns]


def total(jobs, first, last):
    return sum(getattr(job, last) - getattr(job, first) for job in jobs)


def grouped(jobs, *keys):
    groups = collections.defaultdict(list)
    for job in jobs:
        groups[tuple(getattr(job, key) for key in keys)].append(job)
    return groups.items()


def read_results(path):
    with open(path) as file:
        text = file.read()
    return [json.loads(part) for part in (text.splitlines() if text[1] != "\n" else [text])]


def pairs(jobs, results):
    """Yields each figure's kind, its name, what was said, the truth and the tolerance."""
    def judged(kind, name, said, group, span):
        true = total(group, *span)
        return kind, name, said, true, max(true * TOLERANCE, TOLERANCE_NS_EACH * len(group))

    for (ring,), group in grouped(jobs, "ring"):
        parts = [result["engines"][ring] for result in results if ring in result["engines"]]
        yield "requests", ring, sum(part["requests"] for part in parts), len(group), 0
        yield judged("busy", ring, sum(part["busy_ns"] for part in parts), group,
                     ("start_ns", "end_ns"))
        for stage, span in STAGES.items():
            yield judged(stage, ring, sum(part[stage]["total_ns"] or 0 for part in parts), group,
                         span)
    for (tid, ring), group in grouped(jobs, "tid", "ring"):
        said = sum(row["busy_ns"] for row in results[0].get("clients", [])
                   if (row["tid"], row["comm"], row["engine"]) == (tid, group[0].comm, ring))
        yield judged("clients", f"{group[0].comm} on {ring}", said, group, ("start_ns", "end_ns"))


def main(truth, result, *kinds):
    jobs = read_jobs(truth)
    wrong = [f"{kind} of {name} is {said}, not {true}"
             for kind, name, said, true, tolerance in pairs(jobs, read_results(result))
             if (not kinds or kind in kinds + ("requests",)) and abs(said - true) > tolerance]
    return "\n".join(wrong if jobs else ["no job ended"]) or None


sys.exit(main(*sys.argv[1:]) if sys.argv[2:] else __doc__)
