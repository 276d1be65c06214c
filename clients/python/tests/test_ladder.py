"""The hosts and the measure of benchmarks/ladder."""

import importlib
import json
import random

import pytest
from rlcard.games.doudizhu import Game


@pytest.fixture
def load(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "benchmarks/ladder")
    return importlib.import_module


def test_the_quick_dou_dizhu_is_rlcards(load):
    host, dice = load("doudizhu_facts"), random.Random(0)
    quick, real = host.Table(host.QuickGame()), host.Table(Game())
    for seed in range(30):
        position = quick.reset(seed)
        assert position == real.reset(seed)
        while "moves" in position:
            action = dice.randrange(len(position["moves"]))
            position = quick.step(action)
            assert position == real.step(action)


class OtherHandHidden:
    """A state of gin rummy, which tells nothing of the hand of the seat that waits."""

    def __init__(self, state):
        self.state = state

    def hands(self):
        seat = self.state.current_player()
        return {seat: self.state.hands()[seat]}

    def __getattr__(self, name):
        assert name in ("discard_pile", "upcard", "current_phase", "stock_size", "action_to_string")
        return getattr(self.state, name)


def test_gins_facts_come_from_what_the_seat_knows(load):
    table = load("gin_facts").Gin("gin_rummy", {}).new_table()
    for seed in range(10):
        position = table.reset(seed)
        while "moves" in position:
            state, table.state = table.state, OtherHandHidden(table.state)
            assert json.dumps(table.decision(position["seat"], table.legal)) == json.dumps(position)
            table.state = state
            position = table.step(table.bot("simple", 0)["action"])


def test_random_play_has_its_known_exploitability(load):
    found = load("ladder").leduc_exploitability(lambda _, masks: masks / masks.sum(axis=1, keepdims=True))
    assert found == pytest.approx(2.3736, abs=1e-4)
