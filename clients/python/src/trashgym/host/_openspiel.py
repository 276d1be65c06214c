"""A game of OpenSpiel as a game of the protocol."""

import functools
import random
from collections.abc import Callable, Mapping
from typing import Any

import pyspiel  # type: ignore[import-not-found]
from open_spiel.python import observation  # type: ignore[import-untyped]

from ._inputs import Inputs
from ._protocol import Message, UnfitError

_Type = pyspiel.GameType
_CHANCE = int(pyspiel.PlayerId.CHANCE)
_PARTNERSHIPS = ("bridge", "euchre", "spades", "tiny_bridge_4p")  # OpenSpiel does not say who plays together


class OpenSpielGame:
    """What all the tables of a game have in common."""

    def __init__(self, name: str, arguments: Mapping[str, Any]) -> None:
        self._parameters = _parameters(name) | dict(arguments)
        self._game = game = _load(self._parameters)
        kind = game.get_type()
        if kind.provides_information_state_tensor:
            self._tensor = "information_state_tensor"
            self.observer = observation.make_observation(game, observation.INFO_STATE_OBS_TYPE)
        elif kind.provides_observation_tensor:
            self._tensor = "observation_tensor"
            self.observer = observation.make_observation(game)
        else:
            raise UnfitError(
                f"{name} has no observation tensor and no information state tensor to learn from"
            )
        self.inputs = Inputs(len(self.observer.tensor), game.num_players())
        self.bots: dict[str, Callable[[Any], int]] = {}
        if self._parameters["name"] == "gin_rummy":
            self.bots["simple"] = _SimpleGinBot(game)
        # Such a game draws its chance itself, from a generator that all its states share.
        self._sampled = kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC
        self._start = game.new_initial_state()  # a copy of this can be fifty times as quick as another
        self._has_text = kind.provides_observation_string
        self._rivals = game.num_players() > 1 and game.utility_sum() is not None
        self._mean = game.utility_sum() / game.num_players() if self._rivals else 0

    def describe(self) -> Message:
        game, name = self._game, self._parameters["name"]
        players = game.num_players()
        teams = [0, 1, 0, 1] if name in _PARTNERSHIPS else None
        if game.get_type().utility == _Type.Utility.IDENTICAL:
            teams = [0] * players
        payoff: str | None = "scores"
        if self._rivals:  # within ±1 it may pay for wins alone, which the program finds out
            payoff = "points" if game.max_utility() > 1 else None
        return {
            "id": f"openspiel-{name}",
            "summary": f"OpenSpiel's {game}",
            "players": players,
            "teams": teams,
            "payoff": payoff,
            "observation": self.inputs.parts(f"the seat's {self._tensor}"),
            "actions": game.num_distinct_actions(),
            "bots": list(self.bots),
            "extras": ["observe"] * (players > 1) + ["text"] * self._has_text,
        }

    def new_table(self) -> "Table":
        return Table(self)

    def deal(self, seed: int) -> Any:
        """Return the first state of a game."""
        if not self._sampled:
            return self._start.clone()
        known = self._game.get_type().parameter_specification
        seeds = {key: seed for key in ("seed", "rng_seed") if key in known}
        return _load(self._parameters | seeds).new_initial_state()

    def result(self, state: Any) -> Message:
        """Return the last position. Rewards with a constant sum are moved to a sum of 0."""
        return {"rewards": [reward - self._mean for reward in state.returns()]}


class Table:
    """A state, with its own chance."""

    state: Any

    def __init__(self, game: OpenSpielGame) -> None:
        self._game = game
        self._chance = random.Random()
        self._look = game.observer.set_from
        self._tensor = game.observer.tensor
        self._add = game.inputs.add

    def reset(self, seed: int) -> Message:
        self._chance.seed(seed)
        self.state = self._game.deal(seed)
        return self._play_on()

    def step(self, action: int) -> Message:
        self.state.apply_action(action)
        return self._play_on()

    def bot(self, name: str, seed: int) -> Message:
        return {"action": self._game.bots[name](self.state)}

    def observe(self, seat: int) -> Message:
        self._look(self.state, seat)
        return self._add({}, self._tensor, seat)

    def text(self, seat: int) -> Message:
        state = self.state
        legal = state.legal_actions() if state.current_player() == seat else []
        moves = [f"action {action}: {state.action_to_string(seat, action)}" for action in legal]
        return {"text": "\n".join([state.observation_string(seat), *moves, ""])}

    def decision(self, seat: int, legal: list[int]) -> Message:
        """Return the position in which a seat has a choice."""
        self._look(self.state, seat)
        return self._add({"seat": seat, "legal": legal}, self._tensor, seat)

    def _play_on(self) -> Message:
        """Make the moves of chance and the forced ones."""
        state = self.state
        while True:
            seat = state.current_player()
            if seat >= 0:
                legal = state.legal_actions()
                if len(legal) != 1:
                    return self.decision(seat, legal)
                state.apply_action(legal[0])
            elif seat == _CHANCE:
                state.apply_action(draw(state.chance_outcomes(), self._chance.random()))
            else:
                return self._game.result(state)


def draw(outcomes: list[tuple[int, float]], share: float) -> int:
    """Return the outcome at which the probabilities add up to more than the share."""
    for action, probability in outcomes:
        share -= probability
        if share < 0:
            return action
    return outcomes[-1][0]


def _parameters(name: str) -> dict[str, Any]:
    """Return those of a name like leduc_poker(players=3)."""
    short_name = name.partition("(")[0]
    if short_name not in pyspiel.registered_names():
        raise UnfitError(f"OpenSpiel has no game {short_name!r}; pyspiel.registered_names() lists its games")
    try:
        return dict(pyspiel.game_parameters_from_string(name))
    except pyspiel.SpielError as error:
        raise UnfitError(f"OpenSpiel cannot read {name!r}: {error}") from error


def _load(parameters: Mapping[str, Any]) -> Any:
    """Return a game in which one seat moves at a time."""
    name = parameters["name"]
    try:
        game = pyspiel.load_game(name, {key: value for key, value in parameters.items() if key != "name"})
    except (pyspiel.SpielError, IndexError, TypeError) as error:
        raise UnfitError(f"OpenSpiel cannot load {name} with these parameters: {error}") from error
    dynamics = game.get_type().dynamics
    if dynamics == _Type.Dynamics.MEAN_FIELD:
        raise UnfitError(f"{name} is a mean-field game, which has a population and no seats")
    return pyspiel.convert_to_turn_based(game) if dynamics == _Type.Dynamics.SIMULTANEOUS else game


class _SimpleGinBot:
    """OpenSpiel's SimpleGinRummyBot, for any table.

    From a knock on it follows a plan, forced moves included. So it is shown those moves again each time.
    """

    def __init__(self, game: Any) -> None:
        self._start = game.new_initial_state()
        self._bots = [pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat) for seat in range(2)]
        self._state_after = functools.lru_cache(256)(self._replay)

    def __call__(self, state: Any) -> int:
        seat, history = state.current_player(), state.history()
        bot = self._bots[seat]
        bot.restart()
        if pyspiel.gin_rummy.KNOCK_ACTION in history:
            knock = history.index(pyspiel.gin_rummy.KNOCK_ACTION)
            past = self._state_after(tuple(history[:knock])).clone()
            for action in history[knock:]:
                if past.current_player() == seat and bot.step(past) != action:
                    return int(state.legal_actions()[-1])  # another has left its plan: lay a meld, or pass
                past.apply_action(action)
        return int(bot.step(state))

    def _replay(self, history: tuple[int, ...]) -> Any:
        state = self._start.clone()
        for action in history:
            state.apply_action(action)
        return state
