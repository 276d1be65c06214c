"""A bot for any game: trashgym eval --agents "exec:python3 exec_bot.py,random"."""

import json
import sys
from typing import Any


def decide(request: dict[str, Any]) -> list[float]:
    """Give each legal action its chance. Your own ideas go here.

    The request also holds "view", "observation", "events" and "table".
    """
    weights = [0.2 if "pass" in name else 1.0 for name in request["legal_names"]]
    return [weight / sum(weights) for weight in weights]


for line in sys.stdin:
    reply = {"probabilities": decide(json.loads(line))}  # or {"action": 3}
    print(json.dumps(reply), flush=True)
