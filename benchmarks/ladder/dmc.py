"""RLCard's own Deep Monte Carlo in its Dou Dizhu, for ladder.py. It needs Linux.

python dmc.py FOLDER train PROCESSOR_SECONDS
python dmc.py FOLDER eval GAMES
"""

import contextlib
import json
import multiprocessing
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import rlcard
import torch
from rlcard.agents.dmc_agent import DMCTrainer
from rlcard.models.doudizhu_rule_models import DouDizhuRuleAgentV1


def processor_seconds() -> float:
    """Return the time of this process, which learns, and of its actors."""
    seconds = time.process_time()
    for actor in multiprocessing.active_children():
        user, system = Path(f"/proc/{actor.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        seconds += (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
    return seconds


def stop_after(trainer: Any, seconds: float) -> None:
    while processor_seconds() < seconds:
        time.sleep(1)
    trainer.total_frames = 0


def train(folder: Path, seconds: float) -> dict[str, int]:
    # Its default batch is eight times this one, which on one core would leave it a few dozen updates.
    trainer = DMCTrainer(
        rlcard.make("doudizhu"),
        savedir=str(folder),
        num_actors=1,
        num_threads=1,
        batch_size=4,
        learning_rate=3e-4,
        save_interval=5,
    )
    threading.Thread(target=stop_after, args=(trainer, seconds), daemon=True).start()
    trainer.start()
    for actor in multiprocessing.active_children():
        actor.terminate()
        actor.join()
    return {"frames": newest(folder)}


def newest(folder: Path) -> int:
    """Return the frames of the last save."""
    return max(int(file.stem[2:]) for file in folder.glob("dmc/0_*.pth"))


@torch.inference_mode()
def evaluate(folder: Path, games: int) -> dict[str, float]:
    """Play each deal once as the landlord and once as both peasants, against the rule bot."""
    env, bot = rlcard.make("doudizhu"), DouDizhuRuleAgentV1()
    agents = [
        torch.load(folder / f"dmc/{seat}_{newest(folder)}.pth", weights_only=False) for seat in range(3)
    ]
    np.random.seed(0)
    wins = 0
    for game in range(games):
        deal, ours = game // 2, ([0], [1, 2])[game % 2]
        env.np_random.seed(deal)
        state, seat = env.reset()
        while not env.is_over():
            agent = agents[seat] if seat in ours and len(state["legal_actions"]) > 1 else bot
            state, seat = env.step(agent.eval_step(state)[0], agent.use_raw)
        wins += int(env.get_payoffs()[ours[0]])
    return {"win_rate": wins / games}


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        result = {"train": train, "eval": evaluate}[sys.argv[2]](Path(sys.argv[1]), int(sys.argv[3]))
    print(json.dumps(result))
