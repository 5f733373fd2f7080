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
FAR_SLOWDOWN = 3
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
    """The exit statuses for unchanged runs and slower ones, without and with one odd run."""
    chance = random.Random(f"{FIRST_SEED}/{number}")
    with tempfile.TemporaryDirectory(dir=".") as folder:
        base = record_side(folder, "base", "--baseline", chance)
        same = record_side(folder, "same", "--current", chance)
        slow = record_side(folder, "slow", "--current", chance, SLOWDOWN)
        far = record_side(folder, "far", "--current", chance, FAR_SLOWDOWN)
        record(f"{folder}/slowest.json", chance, 4)
        record(f"{folder}/fastest.json", chance, 0.5)
        odd_base = base[1:] + [f"--baseline={folder}/slowest.json"]
        cases = {
            "unchanged": base + same,
            "unchanged, with a slow baseline run": odd_base + same,
            "unchanged, with a slow run": base + same[1:] + [f"--current={folder}/slowest.json"],
            "slower": base + slow,
            "far slower, with a slow baseline run": odd_base + far,
            "far slower, with a fast run": base + far[1:] + [f"--current={folder}/fastest.json"],
        }
        return {name: run(b"", "--gate", GATE, *runs).returncode for name, runs in cases.items()}


class Trials(PropertyTest):
    def test_noise_passes_and_a_slowdown_fails(self):
        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            trials = list(pool.map(trial, range(TRIALS)))
        for name in trials[0]:
            statuses = [statuses[name] for statuses in trials]
            print(f"{name}: {statuses.count(1)} of {TRIALS} failed the gate")
            with self.subTest(name):
                self.assertLessEqual(set(statuses), {0, 1})
                self.assertLessEqual(statuses.count("unchanged" in name), 0.03 * TRIALS)
