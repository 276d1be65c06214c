"""The host plays every lawful form of an environment alike, and names the rule that another breaks."""

import duel
import numpy as np
import pytest
from hosting import DESCRIBE, game, host, hosted, session, trashgym
from pettingzoo.test import api_test

MOVES = (0, 1, 1, 0, 2, 2)
END = {"rewards": [3, 9]}


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice on style
def test_the_plain_form_is_lawful():
    api_test(duel.Duel())


@pytest.mark.parametrize(
    "form", ["Duel", "MaskInNewInfo", "BareSpace", "SpacesFromReset", "AlwaysTruncated", "wrapped"]
)
def test_a_lawful_form_plays_as_the_plain_one(form):
    (_, *positions, end), said = session(f"duel:{form}", DESCRIBE, *game(*MOVES))
    assert [position["legal"] for position in positions] == [[0, 1, 2], [0, 1, 2], [1, 2], [0, 2], [2], [2]]
    assert positions[3] == {"seat": 1, "legal": [0, 2], "indices": [0, 3], "values": [3, 1]}
    assert (end, said) == (END, "")


def test_a_parallel_environment_plays_without_showing_the_first_move():
    assert host("duel:AtOnce", *game(2, 0)) == [
        {"seat": 0, "legal": [0, 2], "indices": [1, 2]},
        {"seat": 1, "legal": [0, 2], "indices": [1, 3]},
        {"rewards": [2, 0]},
    ]


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("GivenMask --arg mask=[1]", "has the length 1; it needs a 0 or a 1 for each of the 3"),
        ("GivenMask --arg mask=[1,1,1,0]", "has the length 4"),
        ("GivenMask --arg mask=[0,-1e9,0]", "holds -1000000000"),
        ("ObservesText", "red observes 'no numbers', which does not fit"),
        ("DropsItsAgents", "must stay there until its own step(None)"),
        ("KeepsItsAgents", "step(None) must remove it from agents"),
        ("KeepsItsSelection", "agent_selection must be one of the agents left"),
        ("NeverAccumulates", "last() gave red 0 in all, and rewards gave it 3"),
        ("NeverZeroes", "last() gave red 4 in all, and rewards gave it 3"),
    ],
)
def test_a_broken_rule_is_named(form, words):
    orders = game() if form.startswith(("GivenMask", "Observes")) else game(*MOVES)
    assert words in host(f"duel:{form}", *orders)[-1]["error"]


def test_an_empty_mask_leaves_the_action_that_sample_gives():
    (_, *positions), said = session("duel:GivenMask --arg mask=[0,0,0]", DESCRIBE, *game(0))
    drawn = duel.Duel().action_space("red").sample(np.zeros(3, np.int8))
    assert [position["legal"] for position in positions] == [[drawn]] * 2
    assert said.count("allows nothing") == 1


def test_a_missing_mask_is_reported_once_by_all_the_copies():
    flags = ["--agents=random,random", "--games=2000", "--threads=2"]
    _, said = trashgym("eval", "--game", hosted("duel:MaskMisnamed"), *flags)
    assert said.count("found no 'action_mask'") == 1
    assert "'observation', 'mask'" in said and "'legal_moves'" in said


def test_a_game_that_is_only_sometimes_truncated_is_cut_off_then():
    orders = [DESCRIBE, *game(*MOVES), *game(*MOVES), *game(0, 2, 1, 1, 2, 0)]
    cut = {"truncated": True, **END}
    assert host("duel:SometimesTruncated", *orders)[7::7] == [cut, cut, END]
    answers, said = session("duel:SometimesTruncated --payoff points", *orders)
    assert answers[7::7] == [{"truncated": True}, {"truncated": True}, END]
    assert said.count("--score-truncated") == 1
    assert host("duel:SometimesTruncated --score-truncated", *game(*MOVES))[-1] == END
