"""A game of RLCard as a game of the protocol."""

import functools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import rlcard  # type: ignore[import-untyped]
from numpy.typing import NDArray
from rlcard.envs.registration import registry  # type: ignore[import-untyped]

from ._inputs import Inputs
from ._protocol import Message, UnfitError


class _Kind(NamedTuple):
    """What RLCard does not say of a game."""

    payoff: str = "scores"
    teams: list[int] | None = None
    bots: tuple[str, ...] = ()  # the IDs of its models without the game's, weakest first
    features: bool = False  # whether it describes each legal action by numbers, which are 0 or 1


_KINDS = {
    "bridge": _Kind(teams=[0, 1, 0, 1]),
    "doudizhu": _Kind("win", [0, 1, 1], ("rule-v1",), features=True),  # the landlord is the first
    "gin-rummy": _Kind(bots=("novice-rule",)),
    "leduc-holdem": _Kind("points", bots=("rule-v1", "rule-v2")),  # its cfr model fails from NumPy 2.3 on
    "limit-holdem": _Kind("points", bots=("rule-v1",)),
    "mahjong": _Kind("win"),
    "no-limit-holdem": _Kind("points"),
    "uno": _Kind("win", bots=("rule-v1",)),
}


class RLCardGame:
    """What all the tables of a game have in common."""

    def __init__(self, name: str, arguments: Mapping[str, Any]) -> None:
        if name not in registry.env_specs:
            raise UnfitError(f"RLCard has no game {name!r}; it has {', '.join(sorted(registry.env_specs))}")
        self._name = name
        self._make = functools.partial(rlcard.make, name, dict(arguments))
        self._sample = env = self._make()
        _check_arguments(name, env, arguments)
        self._kind = _KINDS.get(name, _Kind())
        self._agents: dict[str, list[Any]] = {}
        self.inputs = Inputs(max(math.prod(shape) for shape in env.state_shape), env.num_players)

    def describe(self) -> Message:
        usual_table = self._sample.num_players == rlcard.make(self._name).num_players
        numbers = {
            "observation": self.inputs.parts("the state's obs, flattened"),
            "actions": self._sample.num_actions,
        }
        return {
            "id": f"rlcard-{self._name}",
            "summary": f"RLCard's {self._name}",
            "players": self._sample.num_players,
            "teams": self._kind.teams,
            "payoff": self._kind.payoff,
            "bots": self._kind.bots if usual_table else [],
            **({} if self._kind.features else numbers),
        }

    def new_table(self) -> "_Table":
        return (_FeatureTable if self._kind.features else _Table)(self, self._make())

    def agent(self, bot: str, seat: int) -> Any:
        if bot not in self._agents:
            from rlcard import models  # only now, since it imports PyTorch if that is there

            self._agents[bot] = models.load(f"{self._name}-{bot}").agents
        return self._agents[bot][seat]

    def result(self, payoffs: list[float]) -> Message:
        """Return the last position."""
        if self._kind.payoff == "win":
            return {"winners": [seat for seat, payoff in enumerate(payoffs) if payoff > 0]}
        return {"rewards": payoffs}


def _check_arguments(name: str, env: Any, arguments: Mapping[str, Any]) -> None:
    """Refuse those that RLCard would pass over in silence."""
    known = env.default_game_config if name == "blackjack" or name.endswith("holdem") else {}
    for key in arguments:
        if key not in known:
            raise UnfitError(f"RLCard's {name} has no setting {key!r}; it has {', '.join(known) or 'none'}")


class _Table:
    """An environment, which has its own chance."""

    _state: Any
    _seat: int

    def __init__(self, game: RLCardGame, env: Any) -> None:
        self._game = game
        self._env = env
        self._unplayed = dict(vars(env.game))

    def reset(self, seed: int) -> Message:
        vars(self._env.game).update(self._unplayed)  # or no-limit hold'em would keep its first dealer
        self._env.np_random.seed(seed)
        return self._play_on(*self._env.reset())

    def step(self, action: int) -> Message:
        return self._play_on(*self._env.step(action))

    def bot(self, name: str, seed: int) -> Message:
        np.random.seed(seed)
        agent = self._game.agent(name, self._seat)
        move, _ = agent.eval_step(self._state)
        for action in self._state["legal_actions"]:
            if move == (self._env._decode_action(action) if agent.use_raw else action):
                return {"action": int(action)}
        raise UnfitError(f"RLCard's bot {name} chose {move!r}, which is not legal")

    def _play_on(self, state: Any, seat: int) -> Message:
        """Make the forced moves."""
        env = self._env
        while not env.is_over():
            legal = list(state["legal_actions"])
            if len(legal) != 1:
                self._state, self._seat = state, seat
                return self._decision(int(seat), legal)
            state, seat = env.step(legal[0])
        return self._game.result([float(payoff) for payoff in env.get_payoffs()])

    def _decision(self, seat: int, legal: list[int]) -> Message:
        return self._game.inputs.add({"seat": seat, "legal": legal}, self._state["obs"].ravel(), seat)


class _FeatureTable(_Table):
    """Sends JSON, so that what is learned of one action carries over to those with the same features."""

    def step(self, action: int) -> Message:
        return super().step(self._legal[action])

    def bot(self, name: str, seed: int) -> Message:
        return {"action": self._legal.index(super().bot(name, seed)["action"])}

    def _decision(self, seat: int, legal: list[int]) -> Message:
        self._legal = sorted(legal)  # RLCard's order changes from process to process
        features = self._state["legal_actions"]
        view = {"seat": seat, "obs": _ones(self._state["obs"])}
        return {"seat": seat, "view": view, "moves": [_ones(features[action]) for action in self._legal]}


def _ones(numbers: NDArray[Any]) -> list[str]:
    """Return the places that are not 0. As strings they are names, and not amounts."""
    return list(map(str, numbers.nonzero()[0].tolist()))
