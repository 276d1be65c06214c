"""Times trashgym beside PyTorch on this machine, and prints the ratios of docs/performance.md.

The contestants take turns, and the median of the rounds counts. Keep the machine quiet.
Run it with a Python that has torch and stable-baselines3.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# The reference job, which is what ppo.py does by default.
REFERENCE = ["net.hidden=128,128", "ppo.batch=16384", "ppo.minibatch=1024", "ppo.epochs=4"]
NO_EXTRAS = ["ppo.magnet=0", "ppo.barrier=0", "league.past=0", "league.opponent_share=0"]
NO_EXTRAS += ["optimizer=adam", "critic.hidden="]
NO_MATCHES = ["eval.points=0", "eval.final_games=0"]


def run(*command: str, kernels: str = "") -> Any:
    variables = os.environ | ({"TRASHGYM_KERNELS": kernels} if kernels else {})
    return json.loads(subprocess.run(command, check=True, capture_output=True, env=variables).stdout)


def peer(name: str) -> float:
    script = str(Path(__file__).with_name("ppo.py"))
    return float(run(sys.executable, script, name, "--seconds", "3")["samples_per_second"])


def train(binary: str, game: str, steps: int, threads: int = 2, kernels: str = "") -> float:
    """Steps a second of the whole command by the clock: start-up, saving and the report count."""
    with tempfile.TemporaryDirectory() as out:
        flags = [f"--set={setting}" for setting in REFERENCE + NO_EXTRAS + NO_MATCHES]
        flags += [f"--game={game}", f"--steps={steps}", f"--threads={threads}", f"--out={out}", "--json"]
        start = time.perf_counter()
        run(binary, "train", *flags, kernels=kernels)
        return steps / (time.perf_counter() - start)


def evaluate(binary: str, threads: int) -> float:
    games = 20_000 * threads
    flags = ["--game=war", "--agents=trained,simple", f"--games={games}", f"--threads={threads}", "--json"]
    start = time.perf_counter()
    run(binary, "eval", *flags)
    return games / (time.perf_counter() - start)


def twice(work: Callable[[], float]) -> float:
    """Two separate processes at once: the most that two threads could do here."""
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(lambda _: work(), range(2)))


def play(binary: str, game: str) -> float:
    report = run(binary, "bench", f"--game={game}", "--only=env", "--json")
    return float(report["env"][0]["decisions_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the trashgym program")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    binary = args.binary

    contestants: dict[str, Callable[[], float]] = {
        "lean": lambda: peer("lean"),
        "train war": lambda: train(binary, "war", 1_500_000),
        "sb3": lambda: peer("sb3"),
        "train trash": lambda: train(binary, "trash", 1_000_000),
        "train war, 1 thread": lambda: train(binary, "war", 750_000, 1),
        "train war, 2 processes": lambda: twice(lambda: train(binary, "war", 750_000, 1)),
        "train war, avx2": lambda: train(binary, "war", 750_000, kernels="avx2"),
        "train war, portable": lambda: train(binary, "war", 100_000, kernels="portable"),
        "eval": lambda: evaluate(binary, 2),
        "eval, 1 thread": lambda: evaluate(binary, 1),
        "eval, 2 processes": lambda: twice(lambda: evaluate(binary, 1)),
        "play trash": lambda: play(binary, "trash"),
        "play war": lambda: play(binary, "war"),
        "play traders": lambda: play(binary, "traders"),
    }
    if os.uname().machine != "x86_64":
        del contestants["train war, avx2"]
    rounds = [{name: work() for name, work in contestants.items()} for _ in range(args.rounds)]
    rate = {name: statistics.median(r[name] for r in rounds) for name in contestants}

    for name, value in rate.items():
        low, high = min(r[name] for r in rounds), max(r[name] for r in rounds)
        line = f"{name:24}{value:12,.0f}/s  ({low:,.0f} to {high:,.0f})"
        if name.startswith("train"):
            line += f"  {value / rate['lean']:.2f}x lean  {value / rate['sb3']:.1f}x sb3"
        print(line)
    for name in "train war", "eval":
        one, apart = rate[f"{name}, 1 thread"], rate[f"{name}, 2 processes"]
        print(f"{name}: 2 threads {rate[name] / one:.2f}x, 2 processes {apart / one:.2f}x")


if __name__ == "__main__":
    main()
