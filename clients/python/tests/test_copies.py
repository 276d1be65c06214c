"""A copy or a pickle is the game that it was made from, or says that it cannot be."""

import copy
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from gymnasium.utils.env_checker import data_equivalence

import trashgym


def train(run: Path, seed: int) -> None:
    shutil.rmtree(run, ignore_errors=True)
    small = ["net.hidden=16", "ppo.batch=256", "ppo.minibatch=128"]
    command = [os.environ["TRASHGYM_BINARY"], "train", "--game=kuhn", "--steps=256", f"--seed={seed}"]
    subprocess.run(
        [*command, f"--out={run}", *(f"--set={s}" for s in small)], check=True, capture_output=True
    )


def write_bot(path: Path, choice: str) -> str:
    path.write_text(f"""import json, random, sys
for line in sys.stdin:
    legal = json.loads(line)["legal"]
    print(json.dumps({{"action": {choice}}}), flush=True)
""")
    return f"exec:'{sys.executable}' {path.name}"


def test_it_keeps_the_rules_of_a_file_that_has_changed(tmp_path: Path) -> None:
    config = tmp_path / "house.yaml"
    config.write_text("rules: {wilds: J}\n")
    with trashgym.Env("trash", rules=config) as env:
        env.reset(seed=1)
        config.write_text("rules: {wilds: K, slots: 5}\n")
        with copy.deepcopy(env) as twin:
            config.unlink()
            with copy.deepcopy(twin) as third:
                assert env.view() == twin.view() == third.view()


def test_it_keeps_the_game_whatever_the_variables_say(game: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TRASHGYM_GAME", game)
    with trashgym.Env() as env:
        observation, _ = env.reset(seed=1)
        observation[:] = 7  # it is the caller's to change
        monkeypatch.setenv("TRASHGYM_GAME", "trash")
        monkeypatch.setenv("TRASHGYM_RULES_WILDS", "2")
        with copy.deepcopy(env) as twin:
            assert twin.view() == env.view()


def test_it_keeps_its_opponents_in_any_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    here, there = tmp_path / "here", tmp_path / "there"
    train(here / "rival", seed=1)
    train(there / "rival", seed=2)
    write_bot(there / "bot.py", "legal[0]")
    for opponent in ("rival", write_bot(here / "bot.py", "legal[-1]")):
        monkeypatch.chdir(here)
        with trashgym.Env("kuhn", opponent, seat=1) as env:
            monkeypatch.chdir(there)
            with pickle.loads(pickle.dumps(env)) as twin:
                assert all(data_equivalence(env.reset(seed=n), twin.reset(seed=n)) for n in range(100))


def test_it_says_that_an_opponent_has_changed(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    train(tmp_path / "rival", seed=1)
    with trashgym.Env("kuhn", "rival") as env:
        stored = pickle.dumps(env)
    train(tmp_path / "rival", seed=2)
    with pytest.raises(trashgym.ChangedError, match="'rival' has changed"):
        pickle.loads(stored)


def test_it_says_that_a_program_has_changed(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    with trashgym.Env("kuhn", write_bot(tmp_path / "bot.py", "legal[0]")) as env:
        write_bot(tmp_path / "bot.py", "legal[-1]")
        with pytest.warns(UserWarning, match=r"bot\.py. has changed"):
            copy.deepcopy(env).close()


def test_it_says_that_an_opponent_moved_otherwise(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    with trashgym.Env("war", write_bot(tmp_path / "bot.py", "random.choice(legal)"), illegal="raise") as env:
        env.reset(seed=0)
        while env.action_masks().any():
            env.step(env.action_masks().argmax())
        with pytest.raises(trashgym.ChangedError, match="same moves"):
            copy.deepcopy(env)
