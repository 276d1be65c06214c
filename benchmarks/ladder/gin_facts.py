"""A host for OpenSpiel's gin rummy that sends JSON, with facts about melds and deadwood.

Deadwood is the value of the cards that are in no meld. The rules and the bot are OpenSpiel's.
It pays for wins alone, since the ladder counts those. With --points it pays as OpenSpiel does.
"""

import sys
from collections.abc import Iterable
from typing import Any

from pyspiel import gin_rummy as gin

from trashgym.host._openspiel import OpenSpielGame, Table
from trashgym.host._protocol import Message, serve

UTILS = gin.GinRummyUtils(13, 4, 10)
MELDS = UTILS.int_to_meld
NAMES = [UTILS.card_string(card) for card in range(52)]
VALUES = [UTILS.card_value(card) for card in range(52)]


def bits(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


# For each card, the pairs that make a meld with it.
PAIRS = [
    [bits(meld) - (1 << card) for meld in MELDS.values() if len(meld) == 3 and card in meld]
    for card in range(52)
]


def prospects(card: int, held: int, dead: int, theirs: int) -> Message:
    """Return how many melds of three the card may yet be part of, for the seat and for the other."""
    outs = open_to_them = wanted = 0
    for pair in PAIRS[card]:
        if pair & dead:
            continue
        if pair & held:
            outs += not pair & theirs and pair & held != pair
        else:
            open_to_them += 1
            wanted += (pair & theirs).bit_count()
    return {"outs": outs, "open_to_them": open_to_them, "wanted": wanted}


def deadwood_without(hand: list[int], cards: list[int]) -> int:
    return UTILS.min_deadwood([card for card in hand if card not in cards])


class GinTable(Table):
    def reset(self, seed: int) -> Message:
        self.taken = [0, 0]  # by seat, the bits of the upcards that it holds
        return super().reset(seed)

    def step(self, action: int) -> Message:
        action = self.legal[action]
        seat = self.state.current_player()
        if action == gin.DRAW_UPCARD_ACTION:
            self.taken[seat] |= 1 << self.state.upcard()
        self.taken[seat] &= ~(1 << action)
        return super().step(action)

    def bot(self, name: str, seed: int) -> Message:
        return {"action": self.legal.index(super().bot(name, seed)["action"])}

    def decision(self, seat: int, legal: list[int]) -> Message:
        state, self.legal = self.state, legal
        hand, pile, upcard = sorted(state.hands()[seat]), state.discard_pile(), state.upcard()
        theirs, phase = self.taken[1 - seat], state.current_phase()
        deadwood = UTILS.min_deadwood(hand)
        melded = {card for meld in UTILS.best_meld_group(hand) for card in meld}
        view: Message = {
            "phase": phase.name,
            "deadwood": deadwood,
            "melded": len(melded),
            "loose": [NAMES[card][0] for card in hand if card not in melded],
            "stock": state.stock_size(),
            "they_took": theirs.bit_count(),
        }
        known = bits(hand), bits(pile), theirs
        moves: list[Any] = []
        for action in legal:
            if action >= gin.MELD_ACTION_BASE:
                meld = MELDS[action - gin.MELD_ACTION_BASE]
                moves.append({"meld": len(meld), "costs": deadwood_without(hand, meld) - deadwood})
            elif action < len(NAMES):
                costs = deadwood_without(hand, [action]) - deadwood
                if phase == gin.Phase.LAYOFF:
                    moves.append({"lay_off": True, "costs": costs})
                else:
                    facts = {"discard": NAMES[action][0], "costs": costs, "melded": action in melded}
                    moves.append(facts | prospects(action, *known))
            elif action == gin.DRAW_UPCARD_ACTION:
                more = [*hand, upcard]
                view["upcard"] = {
                    "value": VALUES[upcard],
                    "saves": deadwood - UTILS.min_deadwood(more),
                    "melded": any(upcard in meld for meld in UTILS.best_meld_group(more)),
                    **prospects(upcard, *known),
                }
                moves.append({"take": view["upcard"]})
            else:
                moves.append(state.action_to_string(seat, action).rpartition(": ")[2])
        return {"seat": seat, "view": view, "moves": moves}


class Gin(OpenSpielGame):
    def new_table(self) -> GinTable:
        return GinTable(self)

    def describe(self) -> Message:
        payoff = "points" if "--points" in sys.argv else "win"
        own = {"id": "gin-facts", "payoff": payoff, "observation": None, "actions": None, "extras": None}
        return super().describe() | own

    def result(self, state: Any) -> Message:
        if "--points" in sys.argv:
            return super().result(state)
        return {"winners": [seat for seat, points in enumerate(state.returns()) if points > 0]}


if __name__ == "__main__":
    serve(lambda _: Gin("gin_rummy", {}))
