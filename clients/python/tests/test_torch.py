"""PyTorch and Stable-Baselines3, which the package does not need."""

import json
import os
import re
import subprocess
import sys
import urllib.request

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import nn

import trashgym
from trashgym.sb3 import VecEnv


def command(*args):
    return json.loads(subprocess.check_output([os.environ["TRASHGYM_BINARY"], *map(str, args), "--json"]))


def sizes(game):
    with trashgym.Env(game) as env:
        return env.game.observation_size, len(env.game.actions)


def test_they_are_not_imported_unless_used(root):
    code = "import sys, trashgym; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=root / "clients/python/src", check=True)


def test_a_loaded_policy_plays_as_it_does_in_the_program(root, tmp_path):
    network = trashgym.load_policy(root / "checkpoints/war.safetensors")
    trashgym.save_policy(network, tmp_path / "again.safetensors")
    want = command("eval", "--game=war", "--agents=trained,expert", "--games=400")["agents"][0]["win_rate"]
    again = command("eval", f"--agents={tmp_path / 'again.safetensors'},expert", "--games=400")
    ours = trashgym.evaluate(network.act, "war", "expert", games=400)
    assert again["agents"][0]["win_rate"] == want
    assert abs(ours["agents"][0]["win_rate"] - want) <= 2 / 400  # rounding may turn a game


def test_loading_and_saving_leave_the_generator_alone(root, tmp_path):
    before = torch.get_rng_state()
    trashgym.save_policy(trashgym.load_policy(root / "checkpoints/war.safetensors"), tmp_path / "again")
    assert torch.equal(torch.get_rng_state(), before)


def test_a_network_acts_on_any_float_array():
    network = trashgym.Network(3, [8], 4)
    observations = np.array([[0, 1, 0.5], [1, 0.25, 0]], np.float32)
    masks = np.array([[1, 1, 0, 1], [0, 1, 1, 1]], np.int8)
    want = network.act(observations, masks)
    forms = [observations.astype(kind) for kind in (np.float16, np.float64, np.longdouble, ">f4")]
    forms += [observations[::-1].copy()[::-1], np.broadcast_to(observations, (2, 3))]
    for form in [*forms, observations.tolist(), torch.tensor(observations).double()]:
        assert torch.equal(network.act(form, masks), want)
    assert torch.allclose(network.double().act(observations, masks).float(), want)


def test_a_network_of_half_precision_plays():
    inputs, actions = sizes("kuhn")
    network = trashgym.Network(inputs, [8], actions).bfloat16()
    half = trashgym.evaluate(network.act, "kuhn", games=400)["agents"][0]
    full = trashgym.evaluate(network.float().act, "kuhn", games=400)["agents"][0]
    assert half["win_rate"] == pytest.approx(full["win_rate"], abs=0.03)


def test_a_saved_model_keeps_the_names_of_its_game(tmp_path):
    with trashgym.Env("kuhn") as env:
        game = env.game
    network = trashgym.Network(game.observation_size, [4], len(game.actions))
    trashgym.save_policy(network, tmp_path / "p", "kuhn")
    network = trashgym.load_policy(tmp_path / "p")
    names = json.loads(network.metadata["names"])
    assert names["actions"] == list(game.actions)
    assert [part["name"] for part in names["inputs"]] == list(game.segments)


def test_a_saved_model_plays_in_serve(tmp_path):
    inputs, actions = sizes("war")
    model = nn.Sequential(
        nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, actions)
    )
    path = tmp_path / "mine.safetensors"
    trashgym.save_policy(model, path, "war", rules={"max_turns": 77})
    assert command("eval", f"--agents={path},simple", "--games=2")["rules"]["max_turns"] == "77"
    with trashgym.Env("war") as env:
        observation, info = env.reset(seed=1)
        request = json.dumps({"game": "war", "agent": str(path), "view": env.view()}).encode()
    serve = [os.environ["TRASHGYM_BINARY"], "serve", "--addr=127.0.0.1:0", f"--agents={path}"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            url = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            post = urllib.request.Request(f"{url}/v1/act", request, {"Content-Type": "application/json"})
            with opener.open(post) as reply:
                said = json.load(reply)
        finally:
            server.terminate()
    logits = model(torch.tensor(observation)).masked_fill(torch.tensor(info["action_mask"] == 0), -np.inf)
    assert np.allclose(said["probabilities"], logits.softmax(0).detach(), atol=1e-5)


def test_what_the_file_cannot_hold_is_refused(tmp_path):
    inputs, actions = sizes("kuhn")
    path, broken = tmp_path / "p.safetensors", trashgym.Network(inputs, [4], actions)
    broken.value.bias.data[0] = np.nan
    for words, model in {
        "computes something else": nn.Sequential(nn.Linear(inputs, 8), nn.Tanh(), nn.Linear(8, actions)),
        "needs a hidden layer": nn.Linear(inputs, actions),
        "does not follow": nn.ModuleList([nn.Linear(inputs, 8), nn.Linear(inputs, 8), nn.Linear(8, actions)]),
        "but kuhn has": trashgym.Network(inputs + 1, [4], actions),
        "not finite": broken,
        "something else": nn.Sequential(
            nn.Hardtanh(), nn.Linear(inputs, 8), nn.ReLU(), nn.Linear(8, actions)
        ),
        "4,?096": trashgym.Network(inputs, [5000], actions),
    }.items():
        with pytest.raises(ValueError, match=words):
            trashgym.save_policy(model, path, "kuhn")
    with pytest.raises(ValueError, match="needs the game"):
        trashgym.save_policy(trashgym.Network(inputs, [4], actions), path)
    assert not list(tmp_path.iterdir())

    trashgym.save_policy(trashgym.Network(inputs, [4], actions).bfloat16(), path, "kuhn", steps=2e6)
    assert trashgym.load_policy(path).metadata["steps"] == "2000000"
    whole = path.read_bytes()
    newer = whole.replace(b'"format_version": "1"', b'"format_version": "2"')
    for words, data in {"damaged": whole[:-4], "not a trashgym policy": b"PK", "of version 2": newer}.items():
        path.write_bytes(data)
        with pytest.raises(ValueError, match=words):
            trashgym.load_policy(path)


def test_a_policy_that_reads_json_is_refused(root, tmp_path):
    network = trashgym.load_policy(root / "checkpoints/toss.safetensors")
    empty = {"paths": {}, "facts": {}, "rows": 0}
    metadata = network.metadata | {"facts": json.dumps({"version": 1, "view": empty, "moves": empty})}
    metadata["sha256"] = trashgym.policy._checksum(metadata, {})
    header = json.dumps({"__metadata__": metadata}).encode()
    (tmp_path / "p").write_bytes(len(header).to_bytes(8, "little") + header)
    with pytest.raises(ValueError, match="learned from the JSON of toss"):
        trashgym.load_policy(tmp_path / "p")


def test_the_self_play_example_beats_simple(root):
    command = [sys.executable, root / "examples/selfplay.py", "--steps=500000"]
    variables = os.environ | {"PYTHONPATH": str(root / "clients/python/src")}
    said = subprocess.check_output(command, env=variables, text=True)
    assert float(re.search(r"\[([\d.]+),", said)[1]) > 0.5, said


def test_stable_baselines_steps_the_tables_that_a_dummy_vec_env_would():
    ours = VecEnv("leduc", num_envs=3, events=True)
    theirs = DummyVecEnv([lambda: Monitor(trashgym.Env("leduc", events=True))] * 3)
    ours.seed(5)
    theirs.seed(5)
    assert (ours.reset() == theirs.reset()).all() and ours.has_attr("action_masks")
    ended = 0
    for _ in range(30):
        masks = np.stack(ours.env_method("action_masks"))
        assert (masks == np.stack(theirs.env_method("action_masks"))).all()
        (*got, infos), (*want, wanted) = (envs.step(masks.argmax(axis=1)) for envs in (ours, theirs))
        assert all((a == b).all() for a, b in zip(got, want, strict=True))
        for a, b in zip([*infos, *ours.reset_infos], [*wanted, *theirs.reset_infos], strict=True):
            assert a["events"] == b["events"]
        for table in np.flatnonzero(got[2]):
            ended += 1
            assert (infos[table]["terminal_observation"] == wanted[table]["terminal_observation"]).all()
            assert infos[table]["episode"].items() <= wanted[table]["episode"].items()
    assert ended > 10
    ours.close()
    theirs.close()


def test_maskable_ppo_learns_and_is_saved(tmp_path):
    envs = VecEnv("leduc", "random", num_envs=64)
    relu = {"activation_fn": nn.ReLU}
    model = MaskablePPO("MlpPolicy", envs, 2e-3, n_steps=16, batch_size=256, policy_kwargs=relu, seed=0)
    path = tmp_path / "mine.safetensors"

    def reward():
        trashgym.save_policy(model.policy, path, "leduc")
        return command("eval", f"--agents={path},random", "--games=10000")["agents"][0]["mean_reward"]

    assert abs(reward()) < 0.2
    model.learn(10_000)
    assert reward() > 0.6
    observations, masks = envs.reset(), envs.action_masks()
    envs.close()
    want = model.policy.get_distribution(torch.from_numpy(observations), masks).distribution.probs
    assert torch.allclose(trashgym.load_policy(path).act(observations, masks), want, atol=1e-5)


def test_a_whole_ppo_is_saved_unless_it_has_tanh(tmp_path):
    envs = VecEnv("kuhn", num_envs=2)
    with_tanh, with_relu = (
        PPO("MlpPolicy", envs, device="cpu", policy_kwargs={"activation_fn": kind})
        for kind in (nn.Tanh, nn.ReLU)
    )
    envs.close()
    with pytest.raises(ValueError, match="as with tanh"):
        trashgym.save_policy(with_tanh, tmp_path / "p", "kuhn")
    trashgym.save_policy(with_relu, tmp_path / "p", "kuhn")
    assert torch.equal(trashgym.load_policy(tmp_path / "p").policy.weight, with_relu.policy.action_net.weight)
