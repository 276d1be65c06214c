# The second run behind the shipped policy: trashgym train checkpoints/traders.yaml
# It goes on from the first with fresh exploration, and with weight decay to keep the logits small.
game: traders
init: runs/traders-first
steps: 80M
seed: 1
tables:
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 3}
  - {players: 4}
  - {players: 4}
  - {players: 5}
  - {players: 6}
  - {players: 2, preset: classic}
  - {players: 3, preset: classic}
  - {players: 4, preset: classic}
  - {players: 5, preset: classic}
  - {players: 6, preset: classic}
ppo:
  batch: 65536
  minibatch: 4096
  epochs: 1
  learning_rate: 2.5e-3
  weight_decay: 0.1
  lambda: 0.88
  value: 2
  entropy: 0.08
  barrier: 0.01
  barrier_end_factor: 0.1
  entropy_end_factor: 0.4
  average: 0.05
  temperature: 0.2
league:
  past: 0
  opponents: [simple]
  opponent_share: 0.3
eval:
  points: 8
  games: 5000
