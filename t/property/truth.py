"""What the simulated engines really did, as the generator's --truth file gives it."""
import collections
import dataclasses
import json
from typing import NamedTuple, Optional


class Span(NamedTuple):
    start: int
    end: int


class Hold(NamedTuple):
    """A stretch in which a request executed, saved its context or was waited for."""
    start: int
    end: int
    engine: str
    request: "Request"


@dataclasses.dataclass(eq=False)
class Request:
    id: int
    engine: str
    ctx: int
    seqno: int
    comm: str
    pid: int
    tid: int
    add_ns: int
    submit_ns: Optional[int]
    done_ns: int
    run_ns: int
    merged: bool
    accuracy: str
    slices: list = dataclasses.field(default_factory=list)
    ctxsave_ns: Optional[int] = None

    @property
    def name(self):
        """Tells requests apart on every kernel, which ctx does not: entities get ordinals."""
        return self.tid, self.add_ns

    @property
    def start_ns(self):
        return self.slices[0].start if self.slices else self.done_ns

    @property
    def execute_ns(self):
        return sum(piece.end - piece.start for piece in self.slices)

    @property
    def latency_ns(self):
        return self.done_ns - self.add_ns

    @property
    def queued_ns(self):
        return None if self.submit_ns is None else self.submit_ns - self.add_ns

    @property
    def runnable_ns(self):
        return None if self.submit_ns is None else self.done_ns - self.submit_ns - self.execute_ns

    @property
    def preemptions(self):
        return sum(a.end < b.start for a, b in zip(self.slices, self.slices[1:]))


@dataclasses.dataclass
class Truth:
    requests: list
    executes: list
    ctxsaves: list
    waits: list
    frequencies: list
    marks: dict
    cancelled: list = dataclasses.field(default_factory=list)
    late_frames: dict = dataclasses.field(default_factory=dict)

    @property
    def busy(self):
        return self.executes + self.ctxsaves

    @property
    def engines(self):
        return sorted({request.engine for request in self.requests})

    @property
    def window(self):
        ends = [request.done_ns for request in self.requests]
        ends += [hold.end for hold in self.ctxsaves + self.waits]
        return Span(min(request.add_ns for request in self.requests), max(ends))


def read(lines, accuracy, device=""):
    """`device` goes before each engine's name."""
    rows = collections.defaultdict(list)
    for row in json.loads("[" + ",".join(lines) + "]"):
        if "engine" in row:
            row["engine"] = device + row["engine"]
        rows[row.pop("type")].append(row)
    requests = {row["id"]: Request(**row, accuracy=accuracy) for row in rows["request"]}
    executes, ctxsaves, waits = (
        [Hold(row["start_ns"], row["end_ns"], row["engine"], requests[row["id"]])
         for row in rows[kind]] for kind in ("execute", "ctxsave", "wait"))
    for hold in executes:
        hold.request.slices.append(hold)
    for hold in ctxsaves:
        hold.request.ctxsave_ns = hold.end - hold.start
    return Truth(list(requests.values()), executes, ctxsaves, waits,
                 [(row["time_ns"], row["mhz"]) for row in rows["frequency"]],
                 {row["text"]: row["time_ns"] for row in rows["mark"]},
                 [row["engine"] for row in rows["cancelled"]],
                 {row["time_ns"]: (row["cause"], row["culprit"]) for row in rows["late_frame"]})


def without_dependencies(truth):
    """What pushes, runs and ends alone allow: the run stands for the submit."""
    requests = {request.id: dataclasses.replace(request, submit_ns=request.run_ns)
                for request in truth.requests}
    executes, waits = ([hold._replace(request=requests[hold.request.id]) for hold in holds]
                       for holds in (truth.executes, truth.waits))
    return dataclasses.replace(truth, requests=list(requests.values()), executes=executes,
                               waits=waits)


def upper_bound(truth):
    """What adds and ends alone allow: the oldest unfinished request is taken to execute."""
    requests = {request.id: dataclasses.replace(request, submit_ns=None, ctxsave_ns=None, slices=[])
                for request in truth.requests}
    free_ns = dict.fromkeys(truth.engines, 0)
    for _, request in sorted(requests.items()):
        start_ns = max(request.add_ns, free_ns[request.engine])
        if start_ns < request.done_ns:
            request.slices.append(Hold(start_ns, request.done_ns, request.engine, request))
            free_ns[request.engine] = request.done_ns
    return Truth(list(requests.values()),
                 [hold for request in requests.values() for hold in request.slices], [],
                 [wait._replace(request=requests[wait.request.id]) for wait in truth.waits],
                 truth.frequencies, truth.marks)


def together(first, second):
    """Two GPUs in one machine."""
    return Truth(first.requests + second.requests, first.executes + second.executes,
                 first.ctxsaves + second.ctxsaves, first.waits + second.waits, [], {})
