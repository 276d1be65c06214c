"""These tests run where PettingZoo is installed."""

import pickle
from contextlib import closing

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

checks = pytest.importorskip("pettingzoo.test")

from trashgym.aec import AECEnv  # noqa: E402


# api_test gives this advice to every game with an action mask, except those on a list of its own.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each")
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
        rng, rewards = np.random.default_rng(0), []
        for _ in env.agent_iter():
            observation, reward, terminated, _, _ = env.last()
            env.step(None if terminated else rng.choice(np.flatnonzero(observation["action_mask"])))
            rewards += [reward] * terminated
        assert sorted(rewards) == pytest.approx([-1 / 3, -1 / 3, -1 / 3, 1])


def test_forfeit_restore_and_pickle() -> None:
    with closing(AECEnv("war", rules={"players": 3})) as env:
        env.reset(seed=0)
        start, snapshot = env.last(), env.snapshot()
        env.step(start[0]["action_mask"].argmin())
        assert env.rewards == {"player_0": -1, "player_1": 0.5, "player_2": 0.5}
        assert all(env.terminations.values()) and env.infos["player_0"]["forfeited"]
        env.step(None)
        env.restore(snapshot)
        with closing(pickle.loads(pickle.dumps(env))) as twin:
            assert data_equivalence(env.last(), start) and data_equivalence(twin.last(), start)
