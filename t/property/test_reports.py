"""Each report equals a slow, obvious computation from the truth."""
import collections
import itertools
import statistics

import oracle
from harness import (PropertyTest, every_kernel, figures_of, generate, random_window, rows_of,
                     window_options)
from oracle import length, on
from truth import Span

EVERYTHING = "1000000"
HOTSPOT_NS = 7_300_000


def grouped(items, key):
    groups = collections.defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def shares(told, window, owner):
    requests = oracle.finished(told, window)
    for (engine, _), group in grouped(requests, lambda r: (r.engine, getattr(r, owner))).items():
        times = [request.execute_ns for request in group]
        tail = sum(time > 2 * oracle.nearest_rank(times, 50) for time in times)
        yield {"engine": engine, "comm": group[0].comm, "tid": group[0].tid,
               "ctx": group[0].ctx if owner == "ctx" else None, "requests": len(times),
               "total_ns": sum(times), "mean_ns": oracle.rounded(sum(times) / len(times)),
               "pct": oracle.percent(sum(times), sum(r.execute_ns for r in on(engine, requests))),
               "stddev_ns": oracle.rounded(statistics.pstdev(times)),
               "tail_pct": oracle.percent(tail, len(times))}


def histograms(told, window):
    """The count in each (low, high) that is not empty, by engine and stage."""
    found = {}
    for engine, stage in itertools.product(told.engines, oracle.STAGES):
        highs = [1 << ns.bit_length() for ns in oracle.stage_values(told, engine, stage, window)]
        if highs:
            found[engine, stage] = collections.Counter((high // 2, high) for high in highs)
    return found


def behind(told, request):
    if request.submit_ns is None:
        return []
    others = [hold for hold in on(request.engine, told.executes) if hold.request is not request]
    ready = Span(request.submit_ns, request.done_ns)
    rows = [{"comm": comm, "ns": oracle.total(holds, ready)}
            for comm, holds in sorted(grouped(others, lambda hold: hold.request.comm).items())]
    return sorted((row for row in rows if row["ns"]), key=lambda row: -row["ns"])


def slow_request(told, request):
    keys = "engine ctx seqno comm latency_ns queued_ns runnable_ns execute_ns".split()
    return {key: getattr(request, key) for key in keys} | {"behind": behind(told, request)}


def gaps_between(name, busy, requests, window):
    edges = [window.start, *itertools.chain(*oracle.clipped(oracle.union(busy), window)),
             window.end]
    starters = grouped(busy, lambda hold: hold.start)
    ready, queued = (oracle.union(spans(requests))
                     for spans in (oracle.ready_spans, oracle.queued_spans))
    for gap in map(Span, edges[::2], edges[1::2]):
        if not length(gap):
            continue
        row = {"engine": name, "start_ns": gap.start, "duration_ns": length(gap)}
        idle = oracle.idle_by_cause([], ready, queued, gap)
        row["cause"] = max(idle, key=idle.get)
        # On the whole GPU, two engines may end a gap at the same time.
        if gap.end < window.end and len(starters[gap.end]) == 1:
            ender = starters[gap.end][0].request
            row |= {"ctx": ender.ctx, "seqno": ender.seqno}
        yield row


def gaps(told, window):
    for engine in oracle.listed_engines(told, window):
        yield from gaps_between(engine, on(engine, told.busy), on(engine, told.requests), window)
    yield from gaps_between("gpu", told.busy, told.requests, window)


def waits(told, window):
    groups = grouped(oracle.ended_waits(told, window), lambda wait: (wait.request.tid, wait.engine))
    for (tid, engine), group in groups.items():
        yield {"comm": group[0].request.comm, "tid": tid, "engine": engine, "count": len(group),
               "total_ns": sum(map(length, group)), "max_ns": max(map(length, group))}


def overlaps(told, window):
    for pair in itertools.combinations(oracle.listed_engines(told, window), 2):
        both = on(pair[0], told.busy) + on(pair[1], told.busy)
        yield {"engines": list(pair),
               "overlap_ns": oracle.total(both, window) - oracle.covered(both, window)}


def hottest(told, window):
    """Busy time in a sliding window peaks where one of its edges meets a busy stretch's edge."""
    busy = [span for engine in told.engines for span in oracle.union(on(engine, told.busy))]
    edges = set(itertools.chain(window, *busy))
    starts = edges | {edge - HOTSPOT_NS for edge in edges}
    return max(sum(min(end, start + HOTSPOT_NS) - max(begin, start) for begin, end in busy
                   if begin < start + HOTSPOT_NS and end > start)
               for start in starts if window.start <= start <= window.end - HOTSPOT_NS)


def recurs(later, steady, longest):
    """Whether jobs as long as the first ones come again: in turn with short ones, or often."""
    long = [5 * time > 6 * steady and 6 * time >= 5 * longest for time in later]
    turns = sum(a != b for a, b in zip(long, long[1:]))
    far_longer = [time for time in itertools.compress(later, long) if time // 3 > steady > 0]
    in_turn = turns >= 5 and 10 * turns >= 9 * (len(later) - 1)
    return in_turn or len(far_longer) >= max(2, len(later) / 5)


def warmups(told, window):
    in_order = sorted(oracle.finished(told, window), key=lambda request: request.id)
    for (engine, ctx), group in grouped(in_order, lambda r: (r.engine, r.ctx)).items():
        times = [request.execute_ns for request in group]
        later = times[len(times) // 2:]
        steady = oracle.nearest_rank(later, 50)
        slow = list(itertools.takewhile(lambda time: 5 * time > 6 * steady, times))
        if slow and steady and len(times) >= 5 and not recurs(later, steady, max(slow)):
            yield {"engine": engine, "ctx": ctx, "comm": group[0].comm, "requests": len(slow),
                   "steady_ns": steady, "excess_ns": sum(slow) - steady * len(slow)}


def frequencies(told, window):
    ends = [time for time, _ in told.frequencies[1:]] + [window.end]
    residency, busy = collections.Counter(), collections.Counter()
    for (start, mhz), end in zip(told.frequencies, ends):
        for span in oracle.clipped([Span(start, end)], window):
            residency[mhz] += length(span)
            busy[mhz] += oracle.covered(told.busy, span)
    mean = sum(mhz * ns for mhz, ns in busy.items()) / busy.total()
    return {"mean_busy_mhz": oracle.About(mean, 0.001),
            "residency": [{"mhz": mhz, "ns": ns} for mhz, ns in sorted(residency.items())[::-1]]}


def adopt_context_numbers(trace):
    """A scheduler's entities get ordinals, which must stand for the same contexts one to one."""
    rows = rows_of(trace.data)
    pairs = {(request.ctx, rows[request.name]["ctx"]) for request in trace.truth.requests}
    assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values()))
    for request in trace.truth.requests:
        request.ctx = rows[request.name]["ctx"]


class Reports(PropertyTest):
    def assert_ranked(self, rows, expected, rank, *identity):
        """Rows of equal rank may come in any order."""
        def order(row):
            return [str(row[key]) for key in identity]
        self.assertEqual([row[rank] for row in rows], sorted((r[rank] for r in rows), reverse=True))
        self.assert_matches(sorted(rows, key=order), sorted(expected, key=order))

    def check_slowest(self, rows, told, window):
        requests = {(r.ctx, r.seqno): r for r in oracle.finished(told, window)}
        self.assertEqual([row["latency_ns"] for row in rows],
                         sorted((r.latency_ns for r in requests.values()), reverse=True))
        for row in rows[:25]:
            self.assert_matches(row, slow_request(told, requests[row["ctx"], row["seqno"]]))

    def check_hotspot(self, hotspot, told, window):
        found = Span(hotspot["start_ns"], hotspot["start_ns"] + hotspot["duration_ns"])
        self.assertEqual(oracle.clipped([found], window), [(found.start, found.start + HOTSPOT_NS)])
        self.assertEqual(hotspot["busy_ns"], oracle.total(told.busy, found))
        self.assertEqual(hotspot["busy_ns"], hottest(told, window))

    def check_histogram(self, rows, told, window):
        found = {(row["engine"], row["stage"]): {(bucket["low_ns"], bucket["high_ns"]):
                                                 bucket["count"]
                                                 for bucket in row["buckets"] if bucket["count"]}
                 for row in rows if row["buckets"]}
        self.assertEqual(found, histograms(told, window))

    def check_window(self, trace, window, *options):
        told = trace.truth
        reports = figures_of(trace.data, "--report=all", "--top", EVERYTHING, "--hotspot-width",
                             f"{HOTSPOT_NS}ns", *options)["reports"]
        for name, owner in (("clients", "tid"), ("contexts", "ctx")):
            self.assert_ranked(reports[name], shares(told, window, owner), "total_ns",
                               "engine", owner)
        self.assert_ranked(reports["gaps"], gaps(told, window), "duration_ns", "engine", "start_ns")
        self.assert_ranked(reports["overlap"], overlaps(told, window), "overlap_ns", "engines")
        self.assert_ranked(reports["warmup"], warmups(told, window), "excess_ns", "engine", "ctx")
        self.assert_ranked(reports.get("waits") or [], waits(told, window), "total_ns",
                           "tid", "engine")
        self.assert_matches(reports.get("freq"),
                            frequencies(told, window) if told.frequencies else None)
        self.check_histogram(reports["histogram"], told, window)
        self.check_slowest(reports["slowest"], told, window)
        self.check_hotspot(reports["hotspot"], told, window)

    def check(self, trace):
        window = random_window(trace, trace.random())
        adopt_context_numbers(trace)
        self.assertTrue(list(warmups(trace.truth, trace.truth.window)))
        self.check_window(trace, trace.truth.window)
        self.check_window(trace, window, *window_options(window))

    def test_equal_the_truth(self):
        self.check_each(every_kernel("--duration", "130ms", "--warmup", "3"), self.check)

    def test_top_keeps_the_first_rows(self):
        """Of each engine where the list is for each engine, even when most rows are long gone."""
        trace = generate("i915-6.1", "--requests", "4000", "--contexts", "40", "--warmup", "2")
        everything, top = (figures_of(trace.data, "--report=all", "--top", count)["reports"]
                           for count in (EVERYTHING, "3"))
        for name, rank in (("clients", "total_ns"), ("contexts", "total_ns"),
                           ("gaps", "duration_ns")):
            groups = grouped(everything[name], lambda row: row["engine"])
            self.assertCountEqual([(row["engine"], row[rank]) for row in top[name]],
                                  [(engine, row[rank]) for engine, rows in groups.items()
                                   for row in rows[:3]])
        for name in ("slowest", "waits", "warmup"):
            self.assertEqual(top[name], everything[name][:3])
        self.check_slowest(everything["slowest"], trace.truth, trace.truth.window)
