"""Measures the processor time of the Python hosts' own code, as a share of the game's.

    python benchmarks/ladder/overhead.py openspiel:gin_rummy rlcard:uno classic/tictactoe_v3

It makes the same random moves at 64 tables through a host, from the request's text to the answer's, and with
the library alone. That deals, moves, and gives the legal actions and the observation.
"""

import argparse
import functools
import json
import random
import statistics
import time
from collections.abc import Callable, Generator, Sequence
from typing import Any

from trashgym.host import __main__ as command
from trashgym.host._protocol import Host

TABLES, REQUESTS, ROUNDS = 64, 60, 3

Play = Callable[[int], Generator[None, int, None]]  # from a seed, a game that waits for each decision


def openspiel(game: Any) -> Play:
    from trashgym.host._openspiel import draw

    chance = random.Random()

    def play(seed: int) -> Generator[None, int, None]:
        chance.seed(seed)
        state = game.deal(seed)
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(draw(state.chance_outcomes(), chance.random()))
            elif len(legal := state.legal_actions()) == 1:
                state.apply_action(legal[0])
            else:
                game.observer.set_from(state, state.current_player())
                state.apply_action((yield))

    return play


def rlcard(game: Any) -> Play:
    env = game.new_table()._env
    by_place = "actions" not in game.describe()  # as in a game that sends JSON

    def play(seed: int) -> Generator[None, int, None]:
        env.np_random.seed(seed)
        state, _ = env.reset()
        while not env.is_over():
            legal = state["legal_actions"]
            if len(legal) == 1:
                state, _ = env.step(next(iter(legal)))
            else:
                state, _ = env.step(sorted(legal)[(yield)] if by_place else (yield))
        env.get_payoffs()

    return play


def pettingzoo(game: Any) -> Play:
    env = game.new_table()._env
    unwrapped = env.unwrapped

    def play(seed: int) -> Generator[None, int, None]:
        env.reset(seed=seed)
        while unwrapped.agents:
            _, _, terminated, truncated, _ = env.last()
            env.step(None if terminated or truncated else (yield))

    return play


def legal_in(position: dict[str, Any]) -> Sequence[int]:
    return position.get("legal") or range(len(position["moves"]))


def random_requests(host: Host) -> list[bytes]:
    dice = random.Random(0)
    requests = []
    positions: list[dict[str, Any]] = [{}] * TABLES
    for _ in range(REQUESTS):
        orders = [
            {"op": "step", "table": table, "action": dice.choice(legal_in(position))}
            if "seat" in position
            else {"op": "reset", "table": table, "rules": {}, "seed": dice.getrandbits(31)}
            for table, position in enumerate(positions)
        ]
        requests.append(json.dumps(orders, separators=(",", ":")).encode())
        positions = json.loads(host.respond(requests[-1]))
    return requests


def share(name: str) -> str:
    host = Host(functools.partial(command.load_game, command.parser().parse_args([name])), {})
    requests = random_requests(host)
    library = {"openspiel": openspiel, "rlcard": rlcard}.get(name.partition(":")[0], pettingzoo)
    plays = [library(host.game) for _ in range(TABLES)]
    games: dict[int, Any] = {}
    shares, costs = [], []
    for _ in range(ROUNDS):
        hosted = alone = 0.0
        for request in requests:
            orders = [
                (order["table"], order.get("seed"), order.get("action")) for order in json.loads(request)
            ]
            start = time.process_time()
            host.respond(request)
            middle = time.process_time()
            for table, seed, action in orders:
                if action is None:
                    games[table] = plays[table](seed)
                try:  # noqa: SIM105, since suppress would add its time to the game's
                    games[table].send(action)
                except StopIteration:
                    pass
            hosted += middle - start
            alone += time.process_time() - middle
        shares.append(hosted / alone - 1)
        costs.append(alone / TABLES / REQUESTS * 1e6)
    cost, part = statistics.median(costs), statistics.median(shares)
    return f"| `{name}` | {cost:.0f} µs | {cost * part:.1f} µs | {part:.2f} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="+", help="as the host takes them")
    for game_name in parser.parse_args().games:
        print(share(game_name), flush=True)
