"""One change is planted among the noise of simulated runs, and comes first in the comparison."""
import collections
import os
import random
import tempfile

from harness import PropertyTest, figures_of

TRIALS = 25
# Each client's engine, its jobs, and their mean length in microseconds.
CLIENTS = {"game": (0, 60, 900), "compositor": (0, 60, 150), "player": (2, 30, 1200)}


def simulate(chance, clients, mhz):
    """Jobs come at random over 200 ms, and run in turn. A run is up to 3% faster or slower."""
    pace = chance.uniform(0.97, 1.03) * 1000 / mhz
    jobs = sorted((chance.uniform(0, 200_000), ctx, comm)
                  for ctx, (comm, (_, count, _)) in enumerate(clients.items(), 1)
                  for _ in range(count + chance.randint(-1, 1)))
    events = [(0, "idle", 0, f"intel_gpu_freq_change: new_freq={mhz}")]
    free, seqnos = collections.Counter(), collections.Counter()
    for add, ctx, comm in jobs:
        engine, _, mean = clients[comm]
        seqnos[ctx] += 1
        name = f"dev=0, engine={engine}:0, ctx={ctx}, seqno={seqnos[ctx]}"
        start = max(add + 20, free[engine] + 5)
        free[engine] = start + mean * pace * chance.uniform(0.7, 1.3)
        events += [(time, comm, ctx, f"i915_request_{step}: {name}{rest}") for time, step, rest in (
            (add, "add", ""), (add + 10, "submit", ""), (start, "in", ", port=0"),
            (free[engine], "out", ", completed?=1"))]
    return "".join(f"{comm} {tid} [000] {1 + time / 1e6:.6f}: i915:{text}\n"
                   for time, comm, tid, text in sorted(events))


PLANTS = {
    "rcs0.execute.mean_ns": (CLIENTS | {"game": (0, 60, 1035)}, 1000),
    "rcs0.requests": (CLIENTS | {"game": (0, 72, 900)}, 1000),
    "client[miner].busy_ns": (CLIENTS | {"miner": (0, 100, 100)}, 1000),
    "gpu.mean_busy_mhz": (CLIENTS, 870),
}


class Trials(PropertyTest):
    def compare(self, chance, runs, *now):
        with tempfile.TemporaryDirectory(dir=".") as folder:
            for side, machine in (("base", (CLIENTS, 1000)), ("now", now)):
                os.mkdir(f"{folder}/{side}")
                for run in range(runs):
                    with open(f"{folder}/{side}/{run}.txt", "w") as file:
                        file.write(simulate(chance, *machine))
            return figures_of(b"", "--baseline", f"{folder}/base", "--current", f"{folder}/now")

    def test_the_planted_change_comes_first(self):
        chance = random.Random(1)
        for metric, now in PLANTS.items():
            firsts = [[row["metric"] for row in self.compare(chance, 5, *now)["changes"][:1]]
                      for _ in range(TRIALS)]
            print(f"{metric} came first in {firsts.count([metric])} of {TRIALS} trials")
            self.assertGreaterEqual(firsts.count([metric]), 0.95 * TRIALS, firsts)

    def test_noise_alone_is_seldom_a_change(self):
        chance = random.Random(2)
        alarms = sum(bool(self.compare(chance, 6, CLIENTS, 1000)["changes"]) for _ in range(TRIALS))
        print(f"noise alone showed a change in {alarms} of {TRIALS} trials")
        self.assertLessEqual(alarms, 0.2 * TRIALS)

    def test_single_runs_have_no_p_value(self):
        changes = self.compare(random.Random(1), 1, *PLANTS["client[miner].busy_ns"])["changes"]
        self.assertEqual(changes[0]["metric"], "client[miner].busy_ns")
        self.assertIsNone(changes[0]["base"])
        self.assertEqual({row["p_value"] for row in changes}, {None})
