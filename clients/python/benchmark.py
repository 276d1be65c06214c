"""Measure steps a second under random play: python benchmark.py --game war --tables 1 256.

With --policy FILE, time a match of that policy in PyTorch and in the program instead.
"""

import argparse
import json
import os
import subprocess
import time

import numpy as np

import trashgym


def measure(game: str, opponent: str, tables: int, seconds: float) -> tuple[float, float]:
    """Return the steps in a second of the clock, and in a CPU second of both processes together.

    A step is one decision of the caller. Choosing the actions is part of the time, and so are
    the opponents' moves and the deals. The CPU time includes starting the program.
    """
    rng = np.random.default_rng(0)
    steps, cpu_start = 0, sum(os.times()[:4])
    with trashgym.VectorEnv(game, opponent, num_envs=tables, autoreset_mode="SameStep") as envs:
        _, info = envs.reset(seed=0)
        start = time.perf_counter()
        while (elapsed := time.perf_counter() - start) < seconds:
            mask = info["action_mask"]
            actions = ((1 + rng.random(mask.shape, np.float32)) * mask).argmax(axis=1)
            *_, info = envs.step(actions)
            steps += tables
    return steps / elapsed, steps / (sum(os.times()[:4]) - cpu_start)


def compare(policy: str, opponent: str, games: int) -> None:
    """Play one match twice. Both times include starting the program."""
    network = trashgym.load_policy(policy)
    command = [os.environ.get("TRASHGYM_BINARY", "trashgym"), "eval", f"--agents={policy},{opponent}"]
    for name in ("program", "PyTorch"):
        start = time.perf_counter()
        if name == "program":
            result = json.loads(subprocess.check_output([*command, f"--games={games}", "--json"]))
        else:
            result = trashgym.evaluate(network.act, network.metadata["game"], opponent, games=games)
        speed = result["games"] / (time.perf_counter() - start)
        print(f"{name}: {speed:,.0f} games/s, win rate {result['agents'][0]['win_rate']:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="war")
    parser.add_argument("--opponent", default="random")
    parser.add_argument("--tables", type=int, nargs="+", default=[1, 16, 256, 1024])
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--policy")
    parser.add_argument("--games", type=int, default=20_000)
    args = parser.parse_args()
    if args.policy:
        return compare(args.policy, args.opponent, args.games)
    print(f"{args.game} against {args.opponent}\n{'tables':>6} {'steps/s':>10} {'steps/CPU s':>12}")
    for tables in args.tables:
        by_clock, by_cpu = measure(args.game, args.opponent, tables, args.seconds)
        print(f"{tables:>6} {by_clock:>10,.0f} {by_cpu:>12,.0f}")


if __name__ == "__main__":
    main()
