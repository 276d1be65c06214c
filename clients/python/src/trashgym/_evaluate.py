"""A match between a Python function and other agents."""

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from ._ask import name_of
from ._client import Client
from ._options import Act, Opponents, Path, command_flags, functions_among


def evaluate(
    act: Act,
    game: str | None = None,
    opponents: Opponents | None = "random",
    *,
    partner: Path | None = None,
    games: int = 10_000,
    seed: int = 1,
    rules: Mapping[str, object] | Path | None = None,
    events: bool = False,
    binary: Path | None = None,
) -> dict[str, Any]:
    """Play the match that "trashgym eval" would, and return its JSON. The first of its "agents" is act.

    act(observations, masks) decides at many tables at once. It returns an action for each row, or
    probabilities that sum to 1, from which the seed then draws one.

    In a game with one side, act and each opponent play the same deals by themselves, or beside the partner.
    """
    if not callable(act):
        raise TypeError(f"act is {act!r}; it takes a function of the observations and the masks")
    flags = command_flags(game, opponents, None, {"rules": rules, "events": events}, partner)
    agents = [act, *functions_among(opponents)]
    client = Client(binary, [*flags, f"--evaluate={games}", f"--seed={seed}"], 1, agents)
    with contextlib.closing(client.process), _a_core_to_spare():
        result = client.play_match()
    for number, score in enumerate(result["agents"]):
        if (function := agents[min(number, len(agents) - 1)]) is not None:
            score["name"] = name_of(function)
    return result


@contextlib.contextmanager
def _a_core_to_spare() -> Iterator[None]:
    """Keep PyTorch off one core. Its threads wait for each other, so the program's would hold up them all."""
    with contextlib.ExitStack() as undo:
        if (torch := sys.modules.get("torch")) and (threads := torch.get_num_threads()) == os.cpu_count():
            undo.callback(torch.set_num_threads, threads)
            torch.set_num_threads(max(1, threads - 1))
        yield
