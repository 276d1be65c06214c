"""Our PettingZoo environment, under the library's own checks too."""

import pickle
from contextlib import closing
from typing import Any

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo import test as checks

from trashgym.aec import AECEnv


def position(env: AECEnv) -> tuple[Any, ...]:
    return env.agent_selection, env.observe(env.agent_selection), env.rewards, env.terminations, env.infos


# api_test gives this advice to every game with an action mask, except those on a list of its own.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each")
@pytest.mark.filterwarnings("ignore:reset's option 'options' has no effect", "ignore:.* is all zeros")
def test_pettingzoo_checks(game: str) -> None:
    with closing(AECEnv(game)) as env:
        checks.api_test(env, num_cycles=1000)
    checks.seed_test(lambda: AECEnv(game))
    checks.render_test(lambda render_mode: AECEnv(game, render_mode=render_mode))


def test_every_seat_gets_its_reward_and_sees_only_its_own_view() -> None:
    with closing(AECEnv("war", rules={"players": 4})) as env:
        env.reset(seed=0)
        seen = [env.observe(agent) for agent in env.agents]
        assert [view["action_mask"].any() for view in seen] == [a == env.agent_selection for a in env.agents]
        assert len({view["observation"].tobytes() for view in seen}) == 4
        assert [env.view(agent)["seat"] for agent in env.agents] == [0, 1, 2, 3]
        rng = np.random.default_rng(0)
        while (mask := env.observe(env.agent_selection)["action_mask"]).any():
            assert not any(env.rewards.values()) and not any(env.terminations.values())
            env.step(rng.choice(np.flatnonzero(mask)))
        assert all(env.terminations.values()) and env._cumulative_rewards == env.rewards
        assert sorted(env.rewards.values()) == pytest.approx([-1 / 3, -1 / 3, -1 / 3, 1])


def test_forfeit_restore_and_pickle() -> None:
    with closing(AECEnv("war", rules={"players": 3})) as env:
        env.reset(seed=0)
        start, snapshot = position(env), env.snapshot()
        env.step(start[1]["action_mask"].argmin())
        assert env.rewards == {"player_0": -1, "player_1": 0.5, "player_2": 0.5}
        assert all(env.terminations.values()) and env.infos["player_0"]["forfeited"]
        env.restore(snapshot)
        with closing(pickle.loads(pickle.dumps(env))) as twin:
            assert data_equivalence(position(env), start) and data_equivalence(position(twin), start)


def test_truncation_text_and_misuse() -> None:
    with closing(AECEnv("war", rules={"max_turns": 2}, render_mode="ansi")) as env:
        with pytest.raises(ResetNeeded):
            env.step(0)
        env.reset(seed=0)
        with pytest.raises(ValueError, match="cannot be None"):
            env.step(None)
        with pytest.raises(ValueError, match="'player_2' is not at the table"):
            env.observe("player_2")
        while (seen := env.observe(agent := env.agent_selection))["action_mask"].any():
            assert seen in env.observation_space(agent) and "\n" in env.render()
            env.step(env.action_space(agent).sample(seen["action_mask"]))
        assert all(env.truncations.values()) and not any(env.terminations.values())
