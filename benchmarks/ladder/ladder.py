"""Trains on other people's games with the default settings, and plays their bots.

    python benchmarks/ladder/ladder.py [ROW...]

It prints a line of the table in docs/ladder.md for each row, and goes on from what it finds in --out.
"""

import argparse
import json
import math
import os
import resource
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

import trashgym

HERE = Path(__file__).resolve().parent
SMALL_HANABI = "colors=2,hand_size=2,max_information_tokens=3,max_life_tokens=1"
SEED = 2027  # of the matches; training has its default


class Row(NamedTuple):
    host: list[str]  # the arguments of python
    steps: str
    opponent: str
    training_flags: tuple[str, ...] = ()  # of the host


def ready_made(game: str) -> list[str]:
    return ["-m", "trashgym.host", game]


ROWS = {
    "gin": Row(ready_made("openspiel:gin_rummy"), "10M", "simple"),
    "gin-facts": Row([str(HERE / "gin_facts.py")], "1M", "simple"),
    "gin-facts-points": Row([str(HERE / "gin_facts.py"), "--points"], "500k", "simple"),
    "doudizhu": Row(ready_made("rlcard:doudizhu"), "150k", "rule-v1"),
    "doudizhu-facts": Row([str(HERE / "doudizhu_facts.py")], "1M", "rule-v1", ("--quick",)),
    "uno": Row(ready_made("rlcard:uno"), "300k", "rule-v1"),
    "hanabi": Row(ready_made("openspiel:hanabi"), "2M", ""),
    "hanabi-small": Row(ready_made(f"openspiel:hanabi({SMALL_HANABI})"), "500k", ""),
    "leduc": Row(ready_made("openspiel:leduc_poker"), "1M", ""),
}


def hosted(*arguments: str) -> str:
    return "exec:" + " ".join(f'"{word}"' for word in (sys.executable, *arguments))


def processor_seconds() -> float:
    """Return the time of the commands that have ended, with their hosts."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def once(file: Path, *command: object) -> Any:
    """Return the JSON that a command prints, with its processor seconds. The file keeps them."""
    if not file.exists():
        words, start = [str(word) for word in command], processor_seconds()
        print(shlex.join(words), file=sys.stderr)
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        printed = subprocess.run(words, stdout=subprocess.PIPE, check=True, env=one_thread).stdout
        result = json.loads(printed) | {"processor_seconds": processor_seconds() - start}
        file.write_text(json.dumps(result))
    return json.loads(file.read_text())


def interval(mean: float, low: float, high: float) -> str:
    return f"{mean:.3f} [{low:.3f}, {high:.3f}]"


def leduc_exploitability(act: Callable[[Any, Any], Any]) -> float:
    """Return what OpenSpiel says that a best response wins in Leduc, in chips a hand."""
    game = pyspiel.load_game("leduc_poker")
    table = policy.TabularPolicy(game)
    inputs = [
        [*state.information_state_tensor(), *np.eye(2)[state.current_player()]] for state in table.states
    ]
    table.action_probability_array[:] = np.asarray(act(inputs, table.legal_actions_mask))
    return float(exploitability.exploitability(game, table))


def climb(name: str, options: argparse.Namespace) -> tuple[str, float, str]:
    """Return the length of a row's training, its processor seconds, and its result."""
    row, run = ROWS[name], options.out / name

    def command(verb: str, *flags: object) -> Any:
        return once(
            options.out / f"{name}.{verb}.json", options.binary, verb, *flags, "--threads=1", "--json"
        )

    unmeasured = ["--set=eval.points=0", "--set=eval.final_games=0"]  # which has no effect on the weights
    game = hosted(*row.host, *row.training_flags)
    seconds = command("train", "--game", game, "--steps", row.steps, *unmeasured, "--out", run)[
        "processor_seconds"
    ]
    if name == "leduc":
        return row.steps, seconds, f"exploitability {leduc_exploitability(trashgym.load_policy(run).act):.3f}"
    match = ["--game", hosted(*row.host), f"--games={options.games}", f"--seed={SEED}"]
    agents = [f"--agents={agent}" for agent in (run, row.opponent) if agent]
    ours = command("eval", *match, *agents)["agents"][0]
    if not row.opponent:
        return row.steps, seconds, "scores " + interval(ours["mean_reward"], *ours["reward_ci95"])
    return row.steps, seconds, "wins " + interval(ours["win_rate"], *ours["ci95"])


def dmc(_: str, options: argparse.Namespace) -> tuple[str, float, str]:
    """The same for RLCard's own learner."""
    script = [sys.executable, HERE / "dmc.py", options.out / "dmc"]
    trained = once(options.out / "dmc.train.json", *script, "train", 1200)
    rate = once(options.out / "dmc.eval.json", *script, "eval", options.games)["win_rate"]
    error = 1.96 * math.sqrt(rate * (1 - rate) / options.games)
    return (
        f"{trained['frames']:,}",
        trained["processor_seconds"],
        "wins " + interval(rate, rate - error, rate + error),
    )


def main() -> None:
    rows: dict[str, Callable[..., tuple[str, float, str]]] = dict.fromkeys(ROWS, climb) | {"dmc": dmc}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)} (default: all)")
    parser.add_argument("--binary", default="trashgym")
    parser.add_argument("--out", type=Path, default=Path("runs/ladder"))
    parser.add_argument("--games", type=int, default=10_000, help="of each match")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(rows):
        parser.error(f"there is no row {min(unknown)}; the rows are {', '.join(rows)}")
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.rows or rows:
        steps, seconds, result = rows[name](name, options)
        print(f"| `{name}` | {steps} | {seconds / 60:.1f} | {result} |", flush=True)


if __name__ == "__main__":
    main()
