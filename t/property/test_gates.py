"""A gate on several runs tells a slowdown from noise."""
import concurrent.futures
import os
import random
import subprocess
import tempfile

from harness import FIRST_SEED, PropertyTest, run

TRIALS = 200
RUNS_A_SIDE = 5
NOISE = 0.03
SLOWDOWN = 1.15
GATE = "*.execute.mean_ns <= base+2%"


def record(path, chance, slowdown):
    """Requests do not vary within a run, so that the noise between runs is just what is drawn."""
    generator = subprocess.Popen(
        [os.environ["GENERATE"], "--seed", str(chance.getrandbits(32)), "--ns", "--spread", "0",
         "--duration", "6ms", "--scale", str(slowdown * chance.gauss(1, NOISE))],
        stdout=subprocess.PIPE)
    with generator, open(path, "wb") as figures:
        subprocess.run([os.environ["TRACE2STATS"], "--engine", "vecs0", "--json"],
                       stdin=generator.stdout, stdout=figures, check=True)
    assert generator.returncode == 0


def record_side(folder, name, flag, chance, slowdown=1):
    paths = [f"{folder}/{name}{number}.json" for number in range(RUNS_A_SIDE)]
    for path in paths:
        record(path, chance, slowdown)
    return [f"{flag}={path}" for path in paths]


def trial(number):
    """The exit statuses for unchanged runs and for slower ones, against one baseline."""
    chance = random.Random(f"{FIRST_SEED}/{number}")
    with tempfile.TemporaryDirectory(dir=".") as folder:
        baseline = record_side(folder, "base", "--baseline", chance)
        sides = (record_side(folder, "same", "--current", chance),
                 record_side(folder, "slow", "--current", chance, SLOWDOWN))
        return [run(b"", "--gate", GATE, *baseline, *side).returncode for side in sides]


class Trials(PropertyTest):
    def test_noise_passes_and_a_slowdown_fails(self):
        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            unchanged, slower = zip(*pool.map(trial, range(TRIALS)))
        print(f"of {TRIALS} trials, {unchanged.count(1)} unchanged and {slower.count(1)} slower "
              "ones failed the gate")
        self.assertLessEqual(set(unchanged + slower), {0, 1})
        self.assertLessEqual(unchanged.count(1), 0.03 * TRIALS)
        self.assertGreaterEqual(slower.count(1), 0.97 * TRIALS)
