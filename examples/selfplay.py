"""PPO by self-play in PyTorch: one network plays every seat of Trash War.

python examples/selfplay.py --out war.safetensors
trashgym eval --agents war.safetensors,simple
"""

import argparse

import numpy as np
import torch
from torch import Tensor

import trashgym

TABLES, STEPS = 256, 64  # of one batch
MINIBATCHES, LAMBDA, CLIP, ENTROPY, LEARNING_RATE = 8, 0.7, 0.2, 0.02, 3e-3


def judge(net: trashgym.Network, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
    """Return the log-probability of each action, and the value."""
    logits, values = net(observations)
    return logits.masked_fill(~masks, -1e4).log_softmax(1), values


@torch.no_grad()
def collect(
    net: trashgym.Network, envs: trashgym.VectorEnv, observations: Tensor, seats: Tensor
) -> tuple[list[Tensor], Tensor, Tensor]:
    """Play a batch. Return it with its advantages, and the observations and seats to go on from."""
    steps, ends = [], []
    for _ in range(STEPS):
        masks = torch.from_numpy(envs.action_masks())
        log_p, values = judge(net, observations, masks)
        actions = log_p.exp().multinomial(1)
        steps.append((observations, masks, actions, log_p.gather(1, actions), values))
        seen, _, terminated, truncated, info = envs.step(actions.numpy().ravel())
        ends.append(
            (seats, torch.from_numpy(terminated | truncated), torch.from_numpy(info["rewards"]).float())
        )
        observations, seats = torch.from_numpy(seen), torch.from_numpy(info["seat"])

    # Seats take turns, so each has a return of its own. Where the batch ends, its value stands in.
    returns, tables, advantages = net(torch.from_numpy(envs.state()))[1], torch.arange(TABLES), []
    for (*_, values), (seat, over, rewards) in zip(reversed(steps), reversed(ends), strict=True):
        returns[over] = rewards[over]
        advantages.append(returns[tables, seat] - values)
        returns[tables, seat] = values + LAMBDA * advantages[-1]
    return (
        [torch.cat(list(column)) for column in (*zip(*steps, strict=True), advantages[::-1])],
        observations,
        seats,
    )


def learn(net: trashgym.Network, optimizer: torch.optim.Optimizer, batch: list[Tensor]) -> None:
    """Take one pass over a batch."""
    for rows in torch.randperm(TABLES * STEPS).chunk(MINIBATCHES):
        observations, masks, actions, old_log_p, old_values, advantages = (column[rows] for column in batch)
        log_p, values = judge(net, observations, masks)
        ratio = (log_p.gather(1, actions) - old_log_p).exp().ravel()
        scaled = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        gain = torch.min(ratio * scaled, ratio.clamp(1 - CLIP, 1 + CLIP) * scaled)
        loss = (values - old_values - advantages).square() - gain + ENTROPY * (log_p.exp() * log_p).sum(1)
        optimizer.zero_grad()
        torch.autograd.backward(loss.mean())
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1)
        optimizer.step()


def main() -> None:
    """Train, measure the network against the bot simple, and save it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="war")
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", help="the policy file to write")
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    with trashgym.VectorEnv(args.game, None, num_envs=TABLES, autoreset_mode="SameStep") as envs:
        net = trashgym.Network(envs.game.observation_size, [128, 128], len(envs.game.actions))
        optimizer = torch.optim.Adam(net.parameters())
        seen, info = envs.reset(seed=args.seed)
        observations, seats = torch.from_numpy(seen), torch.from_numpy(info["seat"])
        for left in np.linspace(1, 0, args.steps // (TABLES * STEPS), endpoint=False):
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * left
            batch, observations, seats = collect(net, envs, observations, seats)
            learn(net, optimizer, batch)

    result = trashgym.evaluate(net.act, args.game, "simple")
    rate, (low, high) = result["agents"][0]["win_rate"], result["agents"][0]["ci95"]
    print(f"wins {rate:.3f} [{low:.3f}, {high:.3f}] of {result['games']} games against simple")
    if args.out:
        trashgym.save_policy(net, args.out, args.game, steps=args.steps)


if __name__ == "__main__":
    main()
