"""Works out what kind of game an environment is from what it pays, which no library declares."""

from collections.abc import Sequence
from typing import NamedTuple

from ._aec import Episode

_ENOUGH_ALIKE = 5  # fewer games may all be ties between rivals
_ROUNDING = 1e-5  # of all that was paid, since an environment may add up in single precision


class Paid(NamedTuple):
    """What each seat has got in a game. Partners have the mean of their rewards."""

    rewards: list[float]
    zero_sum: bool
    alike: bool

    @classmethod
    def of(cls, episode: Episode, teams: Sequence[int] | None) -> "Paid":
        """Return what has been paid so far, with the errors of rounding taken out."""
        rewards = list(episode.rewards.values())
        if teams:
            rewards = _shared(rewards, teams)
        slack = _ROUNDING * episode.turnover
        mean = sum(rewards) / len(rewards)
        zero_sum = len(rewards) > 1 and abs(sum(rewards)) <= slack
        alike = max(rewards) - min(rewards) <= slack
        if zero_sum:
            rewards = [reward - mean for reward in rewards]
        elif alike:
            rewards = [rewards[0]] * len(rewards)
        return cls(rewards, zero_sum, alike)


class Kind(NamedTuple):
    """The fields of a description that say what a game pays."""

    payoff: str | None  # None is for rewards that sum to 0, where the program tells a win from points
    teams: list[int] | None

    @classmethod
    def of(cls, games: Sequence[Paid], teams: list[int] | None) -> "Kind":
        """Return the narrowest kind that some games show. Those that paid nothing show none."""
        telling = [game for game in games if any(game.rewards)]
        if telling and all(game.zero_sum for game in telling):
            return cls(None, teams)
        if len(telling) >= _ENOUGH_ALIKE and all(game.alike for game in telling) and not teams:
            return cls("scores", [0] * len(telling[0].rewards))
        return cls("scores", teams)

    def misfit(self, paid: Paid) -> str | None:
        """Return what the games before it had in common, if this one does not."""
        if self.payoff is None and not paid.zero_sum:
            return "rewards that sum to 0"
        if self.teams and max(self.teams) == 0 and not paid.alike:
            return "every agent alike"
        return None


def _shared(rewards: list[float], teams: Sequence[int]) -> list[float]:
    """Return for each seat the mean reward of its team."""
    totals = dict.fromkeys(teams, 0.0)
    for team, reward in zip(teams, rewards, strict=True):
        totals[team] += reward
    return [totals[team] / teams.count(team) for team in teams]
