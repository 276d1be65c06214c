"""The hosts of OpenSpiel and RLCard give the games and the bots as those libraries play them."""

import numpy as np
import pyspiel
import pytest
import rlcard
from hosting import DESCRIBE, in_process, inputs, random_game
from rlcard.envs.registration import registry

OPENSPIEL = [
    *(
        "blackjack",
        "bridge(use_double_dummy_result=false)",
        "crazy_eights",
        "dou_dizhu",
        "euchre",
        "gin_rummy",
    ),
    *("go_fish", "goofspiel", "hanabi", "hearts", "kuhn_poker", "leduc_poker(players=3)", "oh_hell", "skat"),
    *("solitaire", "spades", "tiny_bridge_4p", "tiny_hanabi", "universal_poker", "negotiation"),
]
GAMES = [f"openspiel:{name}" for name in OPENSPIEL] + [f"rlcard:{name}" for name in registry.env_specs]


@pytest.mark.parametrize("name", GAMES)
def test_a_game_follows_from_its_seed_and_pays_as_described(name):
    ask = in_process(name)
    [description] = ask(DESCRIBE)
    games = [list(random_game(ask, seed)) for seed in range(4)]
    assert games == [list(random_game(ask, seed, table=2 + seed)) for seed in range(4)]
    assert games != games[:1] * 4
    teams = description["teams"] or range(description["players"])
    for *_, end in games:
        paid = end.get("rewards") or [seat in end["winners"] for seat in range(len(teams))]
        assert len(set(zip(teams, paid, strict=True))) == len(set(teams))
        assert "winners" in end or description["payoff"] == "scores" or sum(paid) == pytest.approx(0)


@pytest.mark.parametrize("name", OPENSPIEL)
def test_a_seat_gets_openspiels_tensor_and_then_its_number(name):
    ask = in_process(f"openspiel:{name}")
    for position in random_game(ask, 0):
        state = ask.tables[1].state
        if "legal" in position:
            recalls = state.get_game().get_type().provides_information_state_tensor
            tensor = state.information_state_tensor() if recalls else state.observation_tensor()
            want = np.concatenate([tensor, np.eye(state.num_players())[state.current_player()]])
            np.testing.assert_allclose(inputs(position, len(want)), want)
            assert position["legal"] == state.legal_actions()


def test_the_tables_of_a_request_keep_their_own_observations():
    ask = in_process("openspiel:leduc_poker")  # whose observation tensor would be all 0 and 1
    ask_poker = in_process("rlcard:no-limit-holdem")  # and this one has numbers of chips
    ask_hearts = in_process("openspiel:hearts")  # and this one is too long for all to be written in one go
    orders = [{"op": "reset", "table": seed, "seed": seed} for seed in range(40)]
    for host in (ask, ask_poker, ask_hearts):
        assert host(*orders) == [host(order)[0] for order in orders]


def test_openspiels_chance_has_its_odds():
    ask = in_process("openspiel:kuhn_poker")
    deals = ask(*({"op": "reset", "seed": seed} for seed in range(3000)))
    cards = np.bincount([deal["indices"][1] for deal in deals])[2:]
    assert len(cards) == 3 and abs(cards - 1000).max() < 100


def test_the_gin_bot_moves_as_in_openspiels_own_loop():
    ask, game = in_process("openspiel:gin_rummy"), pyspiel.load_game("gin_rummy")
    bots = [pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat) for seat in range(2)]
    for seed in range(60):
        [position] = ask({"op": "reset", "seed": seed})
        while "legal" in position:
            [position] = ask({"op": "step", **ask({"op": "bot", "name": "simple", "seed": 0})[0]})
        state = game.new_initial_state()
        for bot in bots:
            bot.restart()
        for action in ask.tables[1].state.history():
            assert state.is_chance_node() or bots[state.current_player()].step(state) == action
            state.apply_action(action)
        assert position == {"rewards": state.returns()}


def test_the_gin_bot_goes_on_from_the_moves_of_another():
    ask, dice = in_process("openspiel:gin_rummy"), np.random.default_rng(0)
    for seed in range(30):
        [position] = ask({"op": "reset", "seed": seed})
        while "legal" in position:
            [move] = ask({"op": "bot", "name": "simple", "seed": 0})
            assert move["action"] in position["legal"]
            if any(ask.tables[1].state.knocked()):
                move["action"] = int(dice.choice(position["legal"]))
            [position] = ask({"op": "step", **move})


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")  # RLCard's use of distutils
@pytest.mark.parametrize("name", ["doudizhu", "gin-rummy", "leduc-holdem", "limit-holdem", "uno"])
def test_rlcards_bots_play_as_in_its_own_loop(name):
    from rlcard import models

    ask, env = in_process(f"rlcard:{name}"), rlcard.make(name)
    bots = ask(DESCRIBE)[0]["bots"]
    assert {f"{name}-{bot}" for bot in bots} == {
        model for model in models.registration.model_registry.model_specs if model.startswith(name)
    } - {"leduc-holdem-cfr"}
    for bot in bots:
        agents = models.load(f"{name}-{bot}").agents
        [position] = ask({"op": "reset", "seed": 5})
        env.np_random.seed(5)
        state, seat = env.reset()
        while not env.is_over():
            np.random.seed(env.timestep)
            move, _ = agents[seat].eval_step(state)
            if len(state["legal_actions"]) > 1:
                seen = state["obs"].ravel()
                if name == "doudizhu":
                    position["indices"] = list(map(int, position["view"]["obs"]))
                    features = [feature for _, feature in sorted(state["legal_actions"].items())]
                    assert position["moves"] == [list(map(str, np.flatnonzero(ones))) for ones in features]
                assert (inputs(position, 1000)[: len(seen)] == seen).all() and position["seat"] == seat
                [position] = ask({"op": "step", **ask({"op": "bot", "name": bot, "seed": env.timestep})[0]})
            state, seat = env.step(move, agents[seat].use_raw)
        payoffs = env.get_payoffs()
        assert position in ({"rewards": payoffs.tolist()}, {"winners": np.flatnonzero(payoffs > 0).tolist()})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("openspiel:whist", "OpenSpiel has no game 'whist'"),
        ("openspiel:cribbage", "no observation tensor"),
        ("openspiel:mfg_garnet", "mean-field"),
        ("openspiel:hearts(jokers=2)", "Unknown parameter 'jokers'"),
        ("openspiel:repeated_poker", "Missing parameter"),
        ("openspiel:hearts(", "cannot read"),
        ("openspiel:hearts --teams 0,1,0,1", "--teams is only for PettingZoo"),
        ("rlcard:whist", "it has blackjack, bridge"),
        ("rlcard:uno --arg game_num_players=3", "no setting 'game_num_players'; it has none"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(arguments, cause):
    assert cause in in_process(arguments)(DESCRIBE)[0]["error"]


@pytest.mark.parametrize(
    "game_and_key", ["openspiel:kuhn_poker players", "rlcard:limit-holdem game_num_players"]
)
def test_an_argument_reaches_the_game(game_and_key):
    assert in_process("{} --arg {}=3".format(*game_and_key.split()))(DESCRIBE)[0]["players"] == 3
