"""Agents that are Python functions, every seat for the caller, events, and a start from a view."""

import copy
import json
import os
import subprocess

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import SyncVectorEnv

import trashgym


def first(observations, masks, *heard):
    return masks.argmax(axis=1)


def last(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def uniform(observations, masks):
    return np.full(masks.shape, 1 / masks.shape[1])


def walk(envs, steps=150):
    seen = [envs.reset(seed=1)]
    for _ in range(steps):
        seen.append(envs.step(seen[-1][-1]["action_mask"].argmax(axis=1)))
    envs.close()
    return seen


@pytest.mark.parametrize("opponents", [None, uniform, [first, "simple", last]])
def test_many_tables_give_what_each_would_alone(opponents):
    alone = SyncVectorEnv([lambda: trashgym.Env("war", opponents)] * 3)
    assert data_equivalence(walk(trashgym.VectorEnv("war", opponents, num_envs=3)), walk(alone), exact=True)


def test_an_opponent_is_called_in_batches_and_sees_its_own_seat():
    calls = []

    def spy(observations, masks):
        calls.append(observations.copy())
        return first(observations, masks)

    with trashgym.VectorEnv("leduc", spy, seat=1, num_envs=50) as envs:
        envs.reset(seed=1)
        cards = envs.game.segments["card"]
        assert [len(call) for call in calls] == [50]
        assert (calls[0][:, cards] == envs.state()[:, 0, cards]).all()


def test_self_play_pays_every_seat():
    with trashgym.VectorEnv(
        "traders", None, rules={"players": 3}, num_envs=8, autoreset_mode="SameStep"
    ) as envs:
        _, info = envs.reset(seed=1)
        seats, games = set(), 0
        while games < 20:
            before = info["seat"]
            observations, rewards, terminated, _, info = envs.step(envs.action_masks().argmax(axis=1))
            assert (info["rewards"][np.arange(8), before][terminated] == rewards[terminated]).all()
            assert np.allclose(info["rewards"].sum(axis=1), 0) and not info["rewards"][~terminated].any()
            assert (envs.state()[np.arange(8), info["seat"]] == observations).all()
            seats, games = seats | set(before), games + info["rewards"].any(axis=1).sum()
        assert seats == {0, 1, 2}


def test_evaluate_plays_the_match_of_eval():
    """The bot simple in toss takes the first piece, and the centre."""

    def simple(observations, masks):
        return np.where(masks[:, centres].any(axis=1), (masks * centres).argmax(axis=1), masks.argmax(axis=1))

    with trashgym.Env("toss") as env:
        centres = np.array(["centre" in name for name in env.game.actions])
    flags = ["eval", "--game=toss", "--agents=simple,simple", "--games=3000", "--seed=7", "--json"]
    want = json.loads(subprocess.check_output([os.environ["TRASHGYM_BINARY"], *flags]))
    assert trashgym.evaluate(simple, "toss", "simple", games=3000, seed=7) == want
    assert trashgym.evaluate(simple, "toss", simple, games=3000, seed=7) == want
    result = trashgym.evaluate(first, "war", last, rules={"players": 4}, games=40)
    assert [agent["name"] for agent in result["agents"]] == ["first", "last", "last", "last"]


def test_a_seed_fixes_a_match_of_probabilities():
    results = [trashgym.evaluate(uniform, "war", games=2000, seed=seed) for seed in (1, 1, 2)]
    assert results[0] == results[1] and results[0]["mean_turns"] != results[2]["mean_turns"]
    assert abs(results[0]["agents"][0]["win_rate"] - 0.5) < 0.04


def test_probabilities_may_sum_to_1_over_all_actions_or_over_the_legal_ones():
    def legal(observations, masks):
        return np.ones(masks.shape, np.float16) / masks.sum(axis=1, keepdims=True).astype(np.float16)

    over_legal, over_all = (trashgym.evaluate(act, "war", games=50) for act in (legal, uniform))
    assert over_legal["mean_turns"] == over_all["mean_turns"]


@pytest.mark.parametrize(
    ("act", "error", "words"),
    [
        (lambda observations, masks: masks.argmin(axis=1), trashgym.IllegalActionError, "does not allow"),
        (lambda observations, masks: np.full(len(masks), -1), trashgym.IllegalActionError, "action -1"),
        (lambda observations, masks: 0, ValueError, "must return"),
        (lambda observations, masks: masks - 1.5, ValueError, "none negative"),
        (lambda observations, masks: masks + 0.5, ValueError, "must sum to 1"),
        (lambda observations, masks: masks * 1e-4, ValueError, "must sum to 1"),
        (lambda observations, masks: 1 / 0, ZeroDivisionError, "by zero"),
    ],
)
def test_a_faulty_function_is_named(act, error, words):
    with pytest.raises(error, match=words):
        trashgym.evaluate(act, "war")
    with trashgym.Env("war", act, seat=1) as env:
        with pytest.raises(error, match=words):
            env.reset(seed=1)
            while True:
                env.step(env.action_masks().argmax())
        with pytest.raises(trashgym.ProcessError, match="function failed"):
            env.reset()


def test_each_event_comes_once_and_keeps_the_secrets():
    told = []

    def listener(observations, masks, heard):
        told.extend(heard)
        return first(observations, masks)

    with trashgym.Env("kuhn", listener, seat=1, events=True) as env:
        _, info = env.reset(seed=1)
        mine, card = info["events"], env.view()["card"]
        assert len(told) == 1 and told[0]["events"] != mine[: len(told[0]["events"])]
        start = env.snapshot()
        later = env.step(env.action_masks().argmax())[-1]["events"]
        assert later and not any(event in mine for event in later)
        assert env.restore(start)[1]["events"] == mine and env.view()["card"] == card
    told.clear()
    trashgym.evaluate(listener, "kuhn", games=100, events=True)
    assert len({heard["table"] for heard in told}) == 100 and all(heard["events"] for heard in told)
    with trashgym.VectorEnv("kuhn", num_envs=4, seat=0, events=True, autoreset_mode="SameStep") as envs:
        dealt = envs.reset(seed=1)[1]["events"]
        *_, terminated, _, info = envs.step(np.full(4, envs.game.actions.index("raise")))
        assert terminated.all() and [len(events) for events in info["events"]] == [len(dealt[0])] * 4
        assert all(len(events) >= 2 for events in info["final_info"]["events"])


@pytest.mark.parametrize("name", ["war", "traders", "trash", "leduc"])
def test_a_start_from_a_view(name):
    with trashgym.Env(name, first) as env, trashgym.VectorEnv(name, first, num_envs=20) as envs:
        observation, info = env.reset(seed=3)
        view = env.view()
        observations, infos = envs.reset(seed=1, options={"view": view})
        assert (observations == observation).all() and (infos["seat"] == info["seat"]).all()
        assert name == "trash" or len(np.unique(envs.state(), axis=0)) > 1
        env.reset(seed=2, options={"view": view})
        with pytest.raises(ValueError, match="view: "):
            env.reset(options={"view": view | {"seat": 9}})
        with copy.deepcopy(env) as twin:
            assert twin.view() == view and (twin.state() == env.state()).all()
    with trashgym.Env(name, seat=1 - info["seat"]) as env, pytest.raises(ValueError, match="has seat"):
        env.reset(options={"view": view})


def test_a_start_from_a_view_draws_the_seating():
    movers = []
    opponents = [lambda *seen, name=name: movers.append(name) or first(*seen) for name in "ab"]
    with trashgym.Env("war", opponents) as env:
        env.reset(seed=1)
        view, next_ones = env.view(), set()
        for seed in range(20):
            env.reset(seed=seed, options={"view": view})
            movers.clear()
            while not movers:
                env.step(env.action_masks().argmax())
            next_ones.add(movers[0])
    assert next_ones == {"a", "b"}


def test_a_view_of_other_rules_is_refused():
    with trashgym.Env("trash", rules={"preset": "locked"}) as locked, trashgym.Env("trash") as env:
        locked.reset(seed=1)
        with pytest.raises(ValueError, match="other rules"):
            env.reset(options={"view": locked.view()})
