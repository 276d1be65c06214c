"""The host's orders and flags."""

from pathlib import Path
from typing import Any

import pytest
from hosting import DESCRIBE, game, host, hosted, trashgym


@pytest.mark.parametrize("mask_in", ["observation", "info"])
def test_a_game_is_encoded_and_its_rewards_are_summed(mask_in: str) -> None:
    description, *positions = host(f"nim:Nim --arg mask_in={mask_in}", DESCRIBE, *game(2, 0, 0))
    assert (description["id"], description["actions"], description["extras"]) == ("nim_v0", 3, ["observe"])
    assert [part["size"] for part in description["observation"]] == [17, 2]
    assert positions == [
        {"seat": 0, "legal": [0, 1, 2], "indices": [6, 17]},
        {"seat": 1, "legal": [0, 1], "indices": [0, 3, 18], "values": [0.25, 1, 1]},
        {"seat": 0, "legal": [0], "indices": [0, 2, 17], "values": [0.5, 1, 1]},
        {"rewards": [12, 1]},
    ]


@pytest.mark.parametrize(
    ("arguments", "end"),
    [
        ("--arg limit=1", {"rewards": [1, 0]}),
        ("--arg limit=1 --no-score-truncated", {"truncated": True, "rewards": [0, 0]}),
        ("--max-moves 1", {"truncated": True, "rewards": [0, 0]}),
        ("--arg limit=1 --score-truncated", {"rewards": [1, 0]}),
        ("--arg limit=1 --score-truncated --arg players=4 --teams 0,1,0,1", {"rewards": [0.5, 0] * 2}),
        (
            "--arg mask_in=None",
            {"seat": 1, "legal": [0, 1, 2], "indices": [0, 3, 18], "values": [0.25, 1, 1]},
        ),
    ],
)
def test_after_one_move(arguments: str, end: dict[str, Any]) -> None:
    assert host(f"nim:Nim {arguments}", *game(2))[-1] == end


def test_the_extras() -> None:
    bots = [{"op": "bot", "name": "careless", "seed": seed} for seed in [*range(10)] * 2]
    extras = [{"op": "text", "seat": 1}, {"op": "observe", "seat": 1}, DESCRIBE]
    arguments = "nim:Nim --arg render_mode=ansi --bot careless=nim:careless"
    _, text, seen, description, *moves = host(arguments, *game(), *extras, *bots)
    assert (text, seen) == ({"text": "5 stones"}, {"indices": [6, 18]})
    assert (description["bots"], description["extras"]) == (["careless"], ["observe", "text"])
    assert moves[:10] == moves[10:]
    assert {move["action"] for move in moves} == {0, 1, 2}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nim", "MODULE:FUNCTION"),
        ("mim:Nim", "cannot import mim"),
        ("nim:env", "has no function env"),
        ("builtins:dict", "not an AEC environment"),
        ("nim:Continuous", "must be Discrete"),
        ("nim:Nim --arg players=0", "no possible_agents"),
        ("nim:Nim --teams 0,1,0", "3 entries, for 2 agents"),
        ("classic/whist_v1", "not found in registry"),
    ],
)
def test_what_cannot_be_served_is_named(arguments: str, cause: str) -> None:
    assert cause in host(arguments, DESCRIBE)[0]["error"]


def test_the_program_learns_through_the_host(tmp_path: Path) -> None:
    name = hosted("nim:Nim --bot careless=nim:careless")
    settings = [
        "ppo.batch=1024",
        "ppo.minibatch=256",
        "ppo.epochs=6",
        "eval.points=0",
        "eval.final_games=400",
    ]
    flags = [f"--set={setting}" for setting in settings]
    result, _ = trashgym("train", "--game", name, "--steps=16k", "--threads=1", *flags, folder=tmp_path)
    scores = result["evaluation"]["opponents"]
    assert [score["opponent"] for score in scores] == ["random", "careless"]
    assert all(score["ci95"][0] > 0.8 for score in scores), scores
