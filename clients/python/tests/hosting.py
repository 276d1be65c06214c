"""Runs the host as the program does, for the tests."""

import functools
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np

from trashgym.host.__main__ import load_game, parser
from trashgym.host._protocol import Host

TESTS = Path(__file__).parent
VARIABLES = os.environ | {"PYTHONPATH": os.pathsep.join([str(TESTS), str(TESTS.parent / "src")])}
DESCRIBE = {"op": "describe", "version": 1}


def session(arguments, *orders):
    """Return the answers and the standard error. An order is about table 1 unless it names another."""
    requests = "".join(json.dumps([{"table": 1} | order]) + "\n" for order in orders)
    command = [sys.executable, "-m", "trashgym.host", *arguments.split()]
    done = subprocess.run(command, input=requests, capture_output=True, text=True, env=VARIABLES, timeout=60)
    assert done.returncode == 0, done.stderr
    return [unpacked(json.loads(line)[0]) for line in done.stdout.splitlines()], done.stderr


def unpacked(answer):
    """Return an answer with the indices of its bits in their place."""
    if "bits" in answer:
        bits = np.unpackbits(np.frombuffer(bytes.fromhex(answer.pop("bits")), np.uint8))
        answer["indices"] = bits.nonzero()[0].tolist()
    return answer


def in_process(arguments):
    """Return a function that has a host in this process answer a request of some orders."""
    server = Host(functools.partial(load_game, parser().parse_args(arguments.split())), {})

    def ask(*orders):
        request = json.dumps([{"table": 1} | order for order in orders]).encode()
        return [unpacked(answer) for answer in json.loads(server.respond(request))]

    ask.tables = server.tables
    return ask


def random_game(ask, seed, table=1):
    """Yield the positions of a game of random moves."""
    dice = random.Random(seed)
    [position] = ask({"op": "reset", "seed": seed, "table": table})
    while "seat" in position:
        position.get("legal", []).sort()
        yield position
        action = dice.choice(position.get("legal") or range(len(position["moves"])))
        [position] = ask({"op": "step", "action": action, "table": table})
    yield position


def inputs(position, size):
    """Return all the numbers of a position's observation."""
    numbers = np.zeros(size, np.float32)
    numbers[position["indices"]] = position.get("values", 1)
    return numbers


def host(arguments, *orders):
    """Return the answers to some orders, each sent in a request of its own."""
    return session(arguments, *orders)[0]


def game(*actions, seed=0):
    """Return the orders of a game."""
    return [{"op": "reset", "seed": seed}, *({"op": "step", "action": action} for action in actions)]


def hosted(arguments):
    """Return the name of a game for --game."""
    return f'exec:"{sys.executable}" -m trashgym.host {arguments}'


def trashgym(*words, folder=None):
    """Run a command, and return its JSON and its standard error. The python on its PATH is this one."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    command = [os.environ["TRASHGYM_BINARY"], *map(str, words), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=VARIABLES | {"PATH": path})
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr
