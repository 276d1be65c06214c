"""Each table and each bot has its own chance, whichever shared generator it draws from."""

import duel
import pytest
from hosting import game, host

MOVES = (0, 1, 1, 0, 2)
BOTS = "--bot roller=duel:roller --bot sampler=duel:sampler"


def crowded(orders):
    """Put before each order a game at another table, and after it all that may look on."""
    for number, order in enumerate(orders):
        yield from (other | {"table": 2} for other in game(0, seed=100 + number))
        yield order | {"counts": True}
        yield {"op": "observe", "seat": 0}
        yield from ({"op": "bot", "name": name, "seed": number} for name in ("roller", "sampler"))


@pytest.mark.parametrize(
    "form",
    [
        *(f"Duel --arg die={die}" for die in duel.DICE),
        "SeedsTheSharedGenerators --arg die=numpy",
        "RollsToObserve --arg die=random",
        "RollsItsActionSpace",
    ],
)
def test_a_game_follows_from_its_seed_alone(form):
    first, other = game(*MOVES, seed=7), game(*MOVES, seed=8)
    orders = [*first, *other, *crowded(first)]
    answers = host(f"duel:{form} {BOTS}", *orders)
    again = [answer for order, answer in zip(orders, answers, strict=True) if "counts" in order]
    assert again == answers[:6] != answers[6:12]
    assert len({answer["values"][1] for answer in again[2:]}) > 1  # the rolls


@pytest.mark.parametrize("die", ["random", "numpy"])
def test_a_game_that_seeds_a_shared_generator_rolls_as_it_does_by_itself(die):
    env = duel.SeedsTheSharedGenerators(die)
    env.reset(seed=7)
    for action in MOVES:
        env.step(action)
    last = host(f"duel:SeedsTheSharedGenerators --arg die={die}", *game(*MOVES, seed=7))[-1]
    assert last["values"] == [5, env.rolled, 1]


@pytest.mark.parametrize(
    ("form", "bot"),
    [("Duel", "sampler"), ("SpacesFromReset", "sampler"), ("Duel --arg die=torch", "roller")],
)
def test_a_bots_move_follows_from_its_seed_alone(form, bot):
    orders = [{"op": "bot", "name": bot, "seed": seed} for seed in range(20)]
    _, *moves = host(f"duel:{form} {BOTS}", *game(), *orders, *reversed(orders))
    assert moves == moves[::-1]
    assert {move["action"] for move in moves} == {0, 1, 2}
