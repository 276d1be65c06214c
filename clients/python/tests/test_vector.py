import copy
import functools
from contextlib import closing
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import trashgym


def assert_same(ours: Any, theirs: Any) -> None:
    assert type(ours) is type(theirs)
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys()
        for key in ours:
            assert_same(ours[key], theirs[key])
    elif isinstance(ours, tuple) or (isinstance(ours, np.ndarray) and ours.dtype == object):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(ours, theirs, strict=True)


def choose(envs: trashgym.VectorEnv, rng: np.random.Generator, slips: float = 0) -> Any:
    masks = envs.action_masks() | (rng.random((envs.num_envs, 1)) < slips)
    return ((1 + rng.random(masks.shape)) * masks).argmax(axis=1)


@pytest.mark.parametrize("limit", [None, 5])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_gives_what_sync_vector_env_gives(mode: AutoresetMode, limit: int | None) -> None:
    rules = {"players": 3, "max_turns": 30}
    table = {"game": "war", "rules": rules, "render_mode": "ansi", "max_episode_steps": limit}
    single = functools.partial(gymnasium.make, "trashgym/Table-v0", disable_env_checker=True, **table)
    with (
        gymnasium.make_vec("trashgym/Table-v0", 3, autoreset_mode=mode, **table) as ours,
        closing(SyncVectorEnv([single] * 3, autoreset_mode=mode)) as theirs,
    ):
        assert ours.metadata["autoreset_mode"] is mode
        assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
        rng, endings = np.random.default_rng(0), np.zeros(2)
        for seed in (5, None, [9, None, 2]):
            assert_same(ours.reset(seed=seed), theirs.reset(seed=seed))
            for _ in range(100):
                actions = choose(ours, rng, slips=0.02)
                step = ours.step(actions)
                assert_same(step, theirs.step(actions))
                observations, _, terminated, truncated, info = step
                endings += terminated.sum(), truncated.sum()
                observations[:] = info["action_mask"][:] = 7  # they are the caller's to change
                if mode is AutoresetMode.DISABLED and (over := terminated | truncated).any():
                    assert_same(
                        ours.reset(options={"reset_mask": over}), theirs.reset(options={"reset_mask": over})
                    )
            assert_same(ours.render(), theirs.render())
        assert endings.all()


def test_make_vec_and_wrappers(game: str) -> None:
    envs = gymnasium.make_vec("trashgym/Table-v0", 32, game=game)
    with closing(RecordEpisodeStatistics(envs)) as wrapped:
        wrapped.reset(seed=0)
        rng, episodes = np.random.default_rng(0), 0
        for _ in range(150):
            observations, *_, info = wrapped.step(choose(envs, rng))
            assert observations in envs.observation_space and not info["forfeited"].any()
            episodes += np.sum(info.get("_episode", 0))
        assert episodes > 0


def test_one_position_goes_to_many_tables() -> None:
    with trashgym.VectorEnv("war", num_envs=4) as envs:
        start, _ = envs.reset(seed=0)
        snapshot = envs.snapshot(1)
        moved, *_ = envs.step(envs.action_masks().argmax(axis=1))
        assert_same(envs.restore(snapshot, [0, 3])[0], np.stack([start[1], moved[1], moved[2], start[1]]))
        envs.restore(snapshot)
        assert_same(envs.step(envs.action_masks().argmax(axis=1))[0], np.stack([moved[1]] * 4))


def test_a_snapshot_keeps_its_count_of_steps() -> None:
    with trashgym.VectorEnv("war", num_envs=2, max_episode_steps=2, autoreset_mode="Disabled") as envs:
        envs.reset(seed=0)
        start = envs.snapshot(0)
        envs.step(envs.action_masks().argmax(axis=1))
        envs.restore(start, 1)
        assert envs.step(envs.action_masks().argmax(axis=1))[3].tolist() == [True, False]
        with pytest.raises(ResetNeeded, match="table 0 is over"):
            envs.step(envs.action_masks().argmax(axis=1))


def test_one_warning_once_forfeits_are_the_rule() -> None:
    with trashgym.VectorEnv("toss", num_envs=64) as envs:
        envs.reset(seed=0)
        rng = np.random.default_rng(0)
        for _ in range(100):  # a warning here would be an error
            envs.step(choose(envs, rng, slips=0.03))
        with pytest.warns(UserWarning, match="action_mask") as seen:
            for _ in range(100):
                envs.step(choose(envs, rng, slips=1))
        assert len(seen) == 1


def test_bad_calls_move_no_table() -> None:
    with trashgym.VectorEnv("war", num_envs=2, illegal="raise") as envs:
        with pytest.raises(ResetNeeded):
            envs.step([0, 0])
        envs.reset(seed=0)
        legal, illegal = envs.action_masks().argmax(axis=1), envs.action_masks().argmin(axis=1)
        want = envs.step(legal)
        envs.reset(seed=0)
        with pytest.raises(trashgym.IllegalActionError, match="table 1"):
            envs.step([legal[0], illegal[1]])
        for actions in (legal[:1], legal + 0.5):
            with pytest.raises(ValueError, match="2 integers"):
                envs.step(actions)
        with pytest.raises(ValueError, match="1 seeds for 2 tables"):
            envs.reset(seed=[1])
        with pytest.raises(ValueError, match="2 bools"):
            envs.reset(options={"reset_mask": [0, 1]})
        with pytest.raises(TypeError, match="snapshot"):
            copy.deepcopy(envs)
        assert_same(envs.step(legal), want)


def test_the_number_of_tables_is_limited() -> None:
    for count in (0, 16_385):
        with pytest.raises(ValueError, match="1 to 16384"):
            trashgym.VectorEnv("toss", num_envs=count)
    with trashgym.VectorEnv("toss", num_envs=16_384) as envs:  # more than a pipe holds, both ways
        assert envs.reset()[0].any(axis=1).all()
