"""PettingZoo's own games, from training through the host to an export that plays in their own loop."""

import re
import shlex

import numpy as np
import onnxruntime
import pettingzoo
import pytest
from gymnasium import spaces
from hosting import hosted, trashgym

SHORT = ["--steps=12k", "--set=ppo.batch=1024", "--set=ppo.minibatch=256", "--set=ppo.epochs=6"]
SHORT += ["--set=eval.points=0", "--set=eval.final_games=10", "--threads=1", "--out=run"]
GAMES = 400


def own_loop(name, model):
    """Return what the exported model is paid in each game against random moves, in either seat by turns."""
    env, rng = pettingzoo.make("aec", name), np.random.default_rng(0)
    network = onnxruntime.InferenceSession(model)
    rewards = np.zeros(GAMES)
    for number in range(GAMES):
        env.reset(seed=number)
        seat = number % 2
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, _ = env.last()
            ours = agent == env.possible_agents[seat]
            rewards[number] += reward * ours
            if terminated or truncated:
                env.step(None)
                continue
            chances = seen["action_mask"].astype(np.float64)
            if ours:
                flat = spaces.flatten(env.observation_space(agent)["observation"], seen["observation"])
                inputs = np.concatenate([flat, np.eye(2)[seat]]).astype(np.float32)
                given = {"observation": inputs[None], "mask": chances[None] > 0}
                chances = network.run(["probabilities"], given)[0][0].astype(np.float64)
            env.step(rng.choice(len(chances), p=chances / chances.sum()))
    return rewards


def check_export(name, folder):
    """Export the run in the folder, and see it beat random moves."""
    trashgym("export", "run", "--game", hosted(name), "--out=export", folder=folder)
    rewards = own_loop(name, folder / "export/policy.onnx")
    assert rewards.mean() > 3 * rewards.std() / np.sqrt(GAMES)


@pytest.mark.parametrize("name", ["classic/tictactoe_v3", "classic/leduc_holdem_v4"])
def test_a_game_trains_and_exports(name, tmp_path):
    trashgym("train", "--game", hosted(name), *SHORT, folder=tmp_path)
    check_export(name, tmp_path)


def test_the_manuals_command_trains_connect_four(root, tmp_path):
    page = (root / "docs/hosts.md").read_text("utf-8")
    [command] = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    command = re.sub(r"--steps \S+|\\\n", "", command)
    _, said = trashgym(*shlex.split(command)[1:], *SHORT, folder=tmp_path)
    assert "Warning" not in said
    for name in re.findall(r"\w+_v\d+", page):
        pettingzoo.spec("aec", f"classic/{name}")
    check_export("classic/connect_four_v3", tmp_path)


def test_a_game_of_a_fixed_number_of_rounds_is_scored():
    match, _ = trashgym("eval", "--game", hosted("classic/rps_v2"), "--agents=random,random", "--games=40")
    assert match["truncated"] == 0 and match["mean_turns"] == 30
