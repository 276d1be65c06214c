"""The host passes rewards on as they are, and says what kind of game they make."""

import pytest
from hosting import DESCRIBE, TESTS, game, host, hosted, trashgym

SHORT = ["--steps=8k", "--threads=1", "--set=ppo.batch=512", "--set=ppo.minibatch=128", "--set=net.hidden=16"]
SHORT += ["--set=optimizer=adam", "--set=ppo.learning_rate=0.01"]
SHORT += ["--set=eval.points=0", "--set=eval.final_games=200"]


@pytest.mark.parametrize(
    ("arguments", "payoff", "teams", "rewards"),
    [
        ("", "scores", None, [1.8, 2]),
        ("--arg own=1", "scores", [0, 0], [2, 2]),
        ("--arg own=1 --payoff scores", "scores", None, [2, 2]),
        ("--arg own=-1", None, None, [-2, 2]),
        ("--arg own=0 --arg other=0", "scores", None, [0, 0]),
        ("--arg own=1e-9 --arg other=0", "scores", None, [2e-9, 0]),
        ("--teams 0,0", "scores", [0, 0], [1.9, 1.9]),
    ],
)
def test_what_is_declared(arguments, payoff, teams, rewards):
    description, *_, end = host(f"chores:Chores {arguments}", DESCRIBE, *game(1, 0, 1, 0))
    assert (description["payoff"], description["teams"], end) == (payoff, teams, {"rewards": rewards})


@pytest.mark.parametrize("own", [1, -1])
def test_a_game_unlike_the_trials_names_the_flag(own):
    arguments, orders = f"chores:Chores --arg own={own} --arg lucky=777", game(0, 0, 0, 0, seed=777)
    assert "add --payoff scores" in host(arguments, *orders)[-1]["error"]
    assert host(f"{arguments} --payoff scores", *orders)[-1] == {"rewards": [2, 0]}


@pytest.mark.parametrize(("center", "works"), [(False, True), (True, False)])
def test_a_move_that_pays_both_is_learned_unless_the_run_centres(center, works, tmp_path):
    flags = [*SHORT, f"--set=rewards.center={center}"]
    result, _ = trashgym("train", "--game", hosted("chores:Chores"), *flags, folder=tmp_path)
    days = (result["evaluation"]["opponents"][0]["mean_reward"] - 1) / 0.9  # random play works one day
    assert days == pytest.approx(2 * works, abs=0.3)


def test_a_gymnasium_environment_is_a_game_for_one(tmp_path):
    description, first, _ = host("chores:Echo", DESCRIBE, *game(1, seed=1))
    assert (description["players"], description["payoff"]) == (1, "scores")
    assert first == {"seat": 0, "legal": [0, 1, 2], "indices": [1, 3]}
    result, _ = trashgym("train", "--game", hosted("chores:Echo"), *SHORT, folder=tmp_path)
    assert result["evaluation"]["opponents"][0]["mean_reward"] > 7  # at random, 3.3


def test_gymnasiums_registry():
    description, _, end = host("Blackjack-v1", DESCRIBE, *game(0))
    assert description["id"] == "Blackjack_v1"
    assert end["rewards"] in ([-1], [0], [1])


def test_a_record_from_when_rewards_were_centred_replays():
    """A release wrote it, so it never changes."""
    trashgym("replay", TESTS / "stored/nim.jsonl", "--game", hosted("nim:Nim"))
