"""The built-in games have no teams, so this reads a greeting that has."""

import trashgym
from trashgym._options import read_game


def test_a_game_tells_its_teams() -> None:
    spec = {"id": "pairs", "players": 4, "rules": {}, "rules_version": 1, "layout_version": 1}
    assert read_game(spec | {"segments": [], "actions": [], "teams": [0, 1, 0, 1]}).teams == (0, 1, 0, 1)
    with trashgym.Env("kuhn") as env:
        assert env.game.teams is None
