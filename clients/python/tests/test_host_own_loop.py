"""A game of OpenSpiel and one of RLCard, from training to an export that plays in the library's own loop."""

import numpy as np
import onnxruntime
import pyspiel
import pytest
import rlcard
from hosting import hosted, trashgym

GAMES = 6000


class Exported:
    """An exported policy for two seats."""

    def __init__(self, model, actions):
        self.network = onnxruntime.InferenceSession(model)
        self.actions = actions
        self.dice = np.random.default_rng(0)

    def choose(self, observation, seat, legal):
        inputs = np.concatenate([observation, np.eye(2)[seat]]).astype(np.float32)
        given = {"observation": inputs[None], "mask": np.isin(range(self.actions), legal)[None]}
        chances = self.network.run(["probabilities"], given)[0][0].astype(np.float64)
        return int(self.dice.choice(self.actions, p=chances / chances.sum()))


def openspiel_loop(model):
    game = pyspiel.load_game("leduc_poker")
    policy = Exported(model, game.num_distinct_actions())

    class Ours(pyspiel.Bot):
        def restart_at(self, state):
            pass

        def step(self, state):
            return policy.choose(
                state.information_state_tensor(), state.current_player(), state.legal_actions()
            )

    for number in range(GAMES):
        seat = number % 2
        bots = [pyspiel.make_uniform_random_bot(1 - seat, GAMES + number)]
        bots.insert(seat, Ours())
        yield pyspiel.evaluate_bots(game.new_initial_state(), bots, number)[seat]


def rlcard_loop(model):
    from rlcard import models

    env = rlcard.make("leduc-holdem", {"seed": 0})
    policy, bot = Exported(model, env.num_actions), models.load("leduc-holdem-rule-v2").agents[0]
    np.random.seed(0)

    class Ours:
        use_raw = False

        def eval_step(self, state):
            return policy.choose(state["obs"], env.get_player_id(), list(state["legal_actions"])), {}

    for number in range(GAMES):
        seat = number % 2
        env.set_agents([bot, Ours()] if seat else [Ours(), bot])
        yield env.run()[1][seat]


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")  # RLCard's use of distutils
@pytest.mark.parametrize(
    ("name", "opponent", "own_loop"),
    [("openspiel:leduc_poker", "random", openspiel_loop), ("rlcard:leduc-holdem", "rule-v2", rlcard_loop)],
)
def test_a_game_is_learned_and_its_export_wins_as_eval_said(name, opponent, own_loop, tmp_path):
    def run(*words):
        return trashgym(*words, "--game", hosted(name), folder=tmp_path)[0]

    quiet = ["--set=eval.points=0", "--set=eval.final_games=0", "--threads=1"]
    run("train", "--steps=30k", *quiet, "--out=run")
    run("export", "run", "--out=export")
    learned = run("eval", "--agents=run,random", "--games=2000", "--threads=1")["agents"][0]
    assert learned["reward_ci95"][0] > 0.2
    said = run("eval", f"--agents=run,{opponent}", f"--games={GAMES}", "--threads=1")["agents"][0]
    rewards = np.array(list(own_loop(tmp_path / "export/policy.onnx")))
    for figure, results in (("mean_reward", rewards), ("win_rate", (np.sign(rewards) + 1) / 2)):
        error = results.std() * np.sqrt(2 / GAMES)  # of the difference between two such matches
        assert abs(results.mean() - said[figure]) < 3.5 * error, figure
