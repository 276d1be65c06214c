import copy
import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

import trashgym


def play_out(env: trashgym.Env, seed: int = 0) -> list[Any]:
    """Play at random to the end, and return every step."""
    rng = np.random.default_rng(seed)
    steps: list[Any] = []
    while env.action_masks().any():
        steps.append(env.step(rng.choice(np.flatnonzero(env.action_masks()))))
    return steps


def illegal_action(env: trashgym.Env) -> int:
    return int(env.action_masks().argmin())


@pytest.mark.filterwarnings("ignore:.*A Box observation space (minimum|maximum) value is -?infinity")
def test_check_env(game: str) -> None:
    with gymnasium.make("trashgym/Table-v0", game=game, render_mode="ansi") as env:
        check_env(env.unwrapped)


def test_a_wrapper_that_needs_bounds_refuses() -> None:
    with trashgym.Env("war") as env, pytest.raises(AssertionError):
        gymnasium.wrappers.RescaleObservation(env, np.float32(-1), np.float32(1))


def test_games_end_with_the_only_reward(game: str) -> None:
    with trashgym.Env(game) as env:
        seats, rewards = set(), set()
        for seed in range(12):
            seats.add(env.reset(seed=seed)[1]["seat"])
            *middle, (last, reward, terminated, truncated, info) = play_out(env, seed)
            assert all(step[1:4] == (0, False, False) and step[0] in env.observation_space for step in middle)
            assert last in env.observation_space and terminated != truncated and not info["forfeited"]
            rewards.add(np.sign(reward))
        assert seats == {0, 1} and rewards >= {-1, 1}
        with pytest.raises(ResetNeeded, match="is over"):
            env.step(0)


def test_the_reward_is_that_of_the_callers_seat() -> None:
    with trashgym.Env("war", "expert") as env:
        rewards = []
        for seed in range(30):
            env.reset(seed=seed)
            rewards.append(play_out(env, seed)[-1][1])
    assert np.mean(rewards) < -0.6


def test_truncation() -> None:
    with trashgym.Env("war", rules={"max_turns": 5}) as env:
        env.reset(seed=0)
        assert play_out(env)[-1][1:4] == (0, False, True)


def test_an_illegal_action_forfeits() -> None:
    with trashgym.Env("war", ["random", "simple"], seat=1, forfeit_cost=3) as env:
        env.reset(seed=0)
        _, reward, terminated, truncated, info = env.step(illegal_action(env))
        assert (reward, terminated, truncated, info["forfeited"], info["seat"]) == (-3, True, False, True, 1)
        assert not env.action_masks().any()
        assert not env.reset()[1]["forfeited"]


@pytest.mark.parametrize(("name", "loss"), [("kuhn", 2), ("leduc", 13), ("war", 1)])
def test_a_forfeit_costs_the_largest_loss(name: str, loss: int) -> None:
    with trashgym.Env(name, seat=0) as env:
        env.reset(seed=0)
        assert env.step(illegal_action(env))[1] == -loss


def test_one_warning_once_forfeits_are_the_rule() -> None:
    with trashgym.Env("toss") as env:
        for seed in range(100):  # a warning here would be an error
            env.reset(seed=seed)
            env.step(illegal_action(env)) if seed % 2 else play_out(env)
        with pytest.warns(UserWarning, match="action_mask") as seen:
            for _ in range(10):  # as many as Stable-Baselines3 evaluates
                env.reset()
                env.step(illegal_action(env))
        assert len(seen) == 1


def test_what_has_no_effect_is_named() -> None:
    with pytest.warns(UserWarning, match="cost of a forfeit has no effect"):
        env = trashgym.Env("toss", illegal="raise", forfeit_cost=2)
    with env, pytest.warns(UserWarning, match="'seat' has no effect"):
        env.reset(options={"seat": 1})


def test_a_refused_action_leaves_the_game_as_it_was() -> None:
    with trashgym.Env("war", illegal="raise") as env:
        for call in (lambda: env.step(0), env.action_masks, env.view, env.snapshot):
            with pytest.raises(ResetNeeded):
                call()
        env.reset(seed=0)
        want = play_out(env)
        env.reset(seed=0)
        with pytest.raises(trashgym.IllegalActionError, match=env.game.actions[illegal_action(env)]):
            env.step(illegal_action(env))
        with pytest.raises(ValueError, match="there is no action -1"):
            env.step(-1)
        with pytest.raises(TypeError):
            env.step(1.5)
        assert data_equivalence(play_out(env), want, exact=True)


def test_a_snapshot_plays_on_alike(game: str) -> None:
    with trashgym.Env(game) as env:
        start = env.reset(seed=1)
        snapshot = env.snapshot()
        want = play_out(env)
        for _ in range(2):
            env.reset()
            assert data_equivalence(env.restore(snapshot), start, exact=True)
            assert data_equivalence(play_out(env), want, exact=True)


def test_snapshots_are_freed_and_stay_with_their_environment() -> None:
    with trashgym.Env("toss") as env, trashgym.Env("toss") as other:
        env.reset(seed=0)
        kept = env.snapshot()
        assert len({kept._table} | {env.snapshot()._table for _ in range(5)}) == 2
        with pytest.raises(ValueError, match="another environment"):
            other.restore(kept)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike(clone: Callable[[trashgym.Env], trashgym.Env]) -> None:
    with trashgym.Env("war") as env:
        clone(env).close()
        env.reset(seed=0)
        env.step(env.action_masks().argmax())
        snapshot = env.snapshot()
        env.reset()
        env.restore(snapshot)
        with clone(env) as twin:
            assert data_equivalence(play_out(twin), play_out(env), exact=True)
            assert data_equivalence(twin.reset(), env.reset(), exact=True)


def test_rules_view_and_text(tmp_path: Path) -> None:
    rules = {"players": 4, "wilds": ["J", "Q"], "open_discards": True}
    config = tmp_path / "my rules.json"
    config.write_text(json.dumps({"game": "trash", "rules": rules}))
    with trashgym.Env("garbage", rules=rules, render_mode="ansi") as env, trashgym.Env(rules=config) as twin:
        assert env.game == twin.game
        assert (env.game.id, env.game.players, env.game.rules["wilds"]) == ("trash", 4, "J,Q")
        observation, info = env.reset(seed=0)
        assert env.view()["seat"] == info["seat"] and len(env.view()["layouts"]) == 4
        assert observation[env.game.segments["top_discard"]].shape == (14,)
        assert "\n" in env.render() and twin.render() is None


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("toss", {"paper": {"count": 1, "on_target": [0.3, 0.7, 0.3]}, "can.count": 4}),
        ("war", {"deck": [["trash_1", 30, 0], ["repair", 4, 2]]}),
        ("war", {"deck": [{"card": "trash_1", "copies": 30, "torches": 0}]}),
    ],
)
def test_rules_may_be_shaped_as_in_a_file(tmp_path: Path, name: str, rules: dict[str, Any]) -> None:
    config = tmp_path / "rules.json"
    config.write_text(json.dumps({"rules": rules}))
    with trashgym.Env(name, rules=rules) as env, trashgym.Env(name, rules=config) as twin:
        assert env.game == twin.game


def test_an_empty_list_is_none() -> None:
    with trashgym.Env("trash", rules={"wilds": []}) as env:
        assert env.game.rules["wilds"] == "none"


def test_human_mode_prints_by_itself(capsys: pytest.CaptureFixture[str]) -> None:
    with trashgym.Env("toss", render_mode="human") as shown, trashgym.Env("toss", render_mode="ansi") as env:
        shown.reset(seed=0)
        env.reset(seed=0)
        assert capsys.readouterr().out == env.render() + "\n"


def test_a_run_and_a_program_as_opponents(root: Path, tmp_path: Path) -> None:
    run = tmp_path / "a, b"
    train = [os.environ["TRASHGYM_BINARY"], "train", "--game=war", "--steps=256", f"--out={run}"]
    small = ["net.hidden=16", "ppo.batch=256", "ppo.minibatch=128"]
    subprocess.run([*train, *(f"--set={pair}" for pair in small)], check=True, capture_output=True)
    bot = f"exec:'{sys.executable}' '{root / 'examples/exec_bot.py'}'"
    with pytest.warns(UserWarning, match="not trained on these rules"):
        env = trashgym.Env(opponents=[run, bot], rules={"max_turns": 40})
    with env:
        assert (env.game.id, env.game.players) == ("war", 3)
        env.reset(seed=0)
        assert any(play_out(env)[-1][2:4])


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"game": "wra"}, ValueError, 'game "wra" is not known'),
        ({"opponents": "exprt"}, ValueError, "expert"),
        ({"opponents": []}, ValueError, "opponents is empty"),
        ({"opponents": ["random"] * 2, "rules": {"players": 4}}, ValueError, "players=4 does not fit"),
        ({"rules": {"wild": "J"}}, ValueError, "wilds"),
        ({"rules": {"wilds": None}}, ValueError, "'wilds' holds None"),
        ({"rules": {"wilds": ["J", ""]}}, ValueError, "'wilds' holds ''"),
        ({"rules": {"players": 2, "Players": 3}}, ValueError, "given twice"),
        ({"rules": ""}, ValueError, "rules is blank"),
        ({"game": ""}, ValueError, "game is blank"),
        ({"seat": 2}, ValueError, "the seats are 0 to 1"),
        ({"forfeit_cost": -1}, ValueError, "forfeit-cost"),
        ({"illegal": "ignore"}, ValueError, "'forfeit' or 'raise'"),
        ({"render_mode": "rgb_array"}, TypeError, "ansi"),
        ({"opponent": "simple"}, TypeError, "'opponent' is not an option"),
    ],
)
def test_bad_arguments(arguments: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        trashgym.Env(**arguments)
