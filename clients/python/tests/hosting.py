"""Runs the host as the program does, for the tests."""

import json
import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parent
VARIABLES = os.environ | {"PYTHONPATH": os.pathsep.join([str(TESTS), str(TESTS.parent / "src")])}
DESCRIBE = {"op": "describe", "version": 1}


def session(arguments, *orders):
    """Return the answers and the standard error. An order is about table 1 unless it names another."""
    requests = "".join(json.dumps([{"table": 1} | order]) + "\n" for order in orders)
    command = [sys.executable, "-m", "trashgym.host", *arguments.split()]
    done = subprocess.run(command, input=requests, capture_output=True, text=True, env=VARIABLES, timeout=60)
    assert done.returncode == 0, done.stderr
    return [json.loads(line)[0] for line in done.stdout.splitlines()], done.stderr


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
