"""A host for RLCard's Dou Dizhu that sends JSON, with facts about each move.

With --quick it lists the moves itself, many times as fast as RLCard does. That is for training.
"""

import functools
import sys
from typing import Any

import numpy as np
from rlcard.games.doudizhu import Game
from rlcard.games.doudizhu.utils import CARD_TYPE, ID_2_ACTION

from trashgym.host._protocol import Message, serve

RANKS = "3456789TJQKA2BR"
PASS = "pass"

# Cards are packed into a number, with four bits for the count of each rank.
ONE = {rank: 1 << 4 * place for place, rank in enumerate(RANKS)}
EACH = sum(ONE.values())
SPARE = 8 * EACH  # the bit that no count needs. Taking away more than there is clears it
CHAINABLE = EACH % ONE["2"]


def pack(cards: str) -> int:
    return sum(map(ONE.__getitem__, cards))


@functools.lru_cache(1 << 16)
def counts(cards: int) -> dict[str, int]:
    return {rank: count for rank, one in ONE.items() if (count := cards // one % 16)}


def spell(cards: int) -> str:
    return "".join(rank * count for rank, count in counts(cards).items())


def at_least(count: int, cards: int) -> int:
    """Return one card of each rank of which there are so many."""
    return ((cards | SPARE) - count * EACH) >> 3 & EACH


PLAYS = [action for action in ID_2_ACTION if action != PASS]
PACKED = {play: pack(play) for play in PLAYS}
ALL_PACKED = np.array(list(PACKED.values()))
KIND = {play: CARD_TYPE[0][play][0][0] for play in PLAYS}
HEIGHT = {play: int(CARD_TYPE[0][play][0][1]) for play in PLAYS}
BOMBS = {"bomb": 1, "rocket": 2}


def beats(play: str, other: str) -> bool:
    if KIND[play] == KIND[other]:
        return HEIGHT[play] > HEIGHT[other]
    return BOMBS.get(KIND[play], 0) > BOMBS.get(KIND[other], 0)


def to_beat(trace: list[tuple[int, str]]) -> tuple[int, str] | None:
    """Return the seat and the play that the mover must beat, or None if it leads."""
    return next((move for move in trace[:-3:-1] if move[1] != PASS), None)


@functools.lru_cache(1 << 18)
def turns(hand: int) -> int:
    """Return about how many plays it takes to be rid of a hand."""
    ranks, pairs, trios = at_least(1, hand), at_least(2, hand), at_least(3, hand)
    kickers = min(trios.bit_count(), (ranks - trios).bit_count())
    fewest = ranks.bit_count() - kickers
    for held, width, shortest in ((ranks & CHAINABLE, 1, 5), (pairs & CHAINABLE, 2, 3)):
        ends, chain, length = held, 1, 1
        while ends := ends & held >> 4 * length:  # the lowest ranks of the chains that are one longer
            chain, length = chain << 4 | 1, length + 1
            if length >= shortest:
                for low in (ends & -ends, 1 << ends.bit_length() - 1):
                    fewest = min(fewest, 1 + turns(hand - width * chain * low))
    return fewest


class QuickGame:
    """As much of RLCard's Game as the host and the rule bot use. A seed gives the same deal in both."""

    def __init__(self) -> None:
        self.np_random = np.random.RandomState()

    def init_game(self) -> tuple[Message, int]:
        deck = list(spell(4 * EACH - 3 * pack("BR")))
        self.np_random.shuffle(deck)
        cards = "".join(deck)
        self.hands = [pack(cards[:17] + cards[51:]), pack(cards[17:34]), pack(cards[34:51])]
        fits = [((hand | SPARE) - ALL_PACKED) & SPARE == SPARE for hand in self.hands]
        self.plays = [[PLAYS[index] for index in fit.nonzero()[0].tolist()] for fit in fits]
        self.trace: list[tuple[int, str]] = []
        self.winner_id: int | None = None
        return self._turn()

    def step(self, action: str) -> tuple[Message, int]:
        seat = len(self.trace) % 3
        self.trace.append((seat, action))
        if action != PASS:
            self.hands[seat] -= PACKED[action]
            hand = self.hands[seat] | SPARE
            self.plays[seat] = [play for play in self.plays[seat] if (hand - PACKED[play]) & SPARE == SPARE]
            if not self.hands[seat]:
                self.winner_id = seat
        return self._turn()

    def _turn(self) -> tuple[Message, int]:
        seat, last = len(self.trace) % 3, to_beat(self.trace)
        actions = self.plays[seat]
        if last:
            actions = [PASS, *(play for play in actions if beats(play, last[1]))]
        hand = spell(self.hands[seat])
        return {
            "self": seat,
            "landlord": 0,
            "current_hand": hand,
            "trace": self.trace,
            "actions": actions,
        }, seat


def move_facts(play: str, hand: int, unseen: int) -> Message:
    if play == PASS:
        return {"kind": PASS}
    cards, kind = PACKED[play], KIND[play]
    left = hand - cards
    facts = {
        "kind": kind,
        "cards": counts(cards),
        "adds_turns": turns(left) + 1 - turns(hand),
        "splits": (at_least(1, cards) & at_least(1, left)).bit_count(),
        "goes_out": not left,
    }
    if kind in ("solo", "pair", "trio"):
        facts["higher_ranks_out"] = (at_least(len(play), unseen) // ONE[play[0]] >> 4).bit_count()
    return facts


class Table:
    def __init__(self, game: Any) -> None:
        self.game = game

    def reset(self, seed: int) -> Message:
        self.game.np_random.seed(seed)
        self.played = [0, 0, 0]  # by seat
        self.left = [20, 17, 17]
        self.state, self.seat = self.game.init_game()
        return self._position()

    def step(self, action: int) -> Message:
        self._play(self.legal[action])
        return self._position()

    def bot(self, name: str, seed: int) -> Message:
        from rlcard.models.doudizhu_rule_models import DouDizhuRuleAgentV1

        np.random.seed(seed)
        return {"action": self.legal.index(DouDizhuRuleAgentV1().step({"raw_obs": self.state}))}

    def _play(self, play: str) -> None:
        if play != PASS:
            self.played[self.seat] += PACKED[play]
            self.left[self.seat] -= len(play)
        self.state, self.seat = self.game.step(play)

    def _position(self) -> Message:
        while self.game.winner_id is None and len(self.state["actions"]) == 1:
            self._play(self.state["actions"][0])
        if self.game.winner_id is not None:
            return {"winners": [1, 2] if self.game.winner_id else [0]}
        seat, hand = self.seat, pack(self.state["current_hand"])
        unseen = 4 * EACH - 3 * pack("BR") - hand - sum(self.played)
        view: Message = {
            "role": ("landlord", "first peasant", "second peasant")[seat],
            "hand": counts(hand),
            "turns": turns(hand),
            "unseen": counts(unseen),
            "left": {"me": self.left[seat], "next": self.left[seat - 2], "previous": self.left[seat - 1]},
        }
        if last := to_beat(self.state["trace"]):
            by, play = last
            view["to_beat"] = {"by_partner": by * seat > 0, "by_next": by == (seat + 1) % 3}
            view["to_beat"] |= {"kind": KIND[play], "height": HEIGHT[play]}
        self.legal = sorted(self.state["actions"])  # RLCard's order changes from process to process
        return {"seat": seat, "view": view, "moves": [move_facts(play, hand, unseen) for play in self.legal]}


class DouDizhu:
    inputs = None

    def describe(self) -> Message:
        return {
            "id": "doudizhu-facts",
            "players": 3,
            "teams": [0, 1, 1],
            "payoff": "win",
            "bots": ["rule-v1"],
        }

    def new_table(self) -> Table:
        return Table(QuickGame() if "--quick" in sys.argv else Game())


if __name__ == "__main__":
    serve(lambda _: DouDizhu())
