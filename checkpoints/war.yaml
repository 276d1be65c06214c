# The second run behind the shipped policy: trashgym train checkpoints/war.yaml
# It goes on from the first with fresh exploration, and with weight decay to keep the logits small.
game: war
init: runs/war-first
steps: 80M
seed: 1
tables:
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2, redraw: immediate}
  - {players: 3}
  - {players: 4}
  - {players: 4}
  - {players: 5}
ppo:
  batch: 65536
  minibatch: 8192
  epochs: 1
  learning_rate: 2e-3
  weight_decay: 0.1
  lambda: 0.8
  value: 2
  entropy: 0.06
  barrier: 0.005
  barrier_end_factor: 0.1
  entropy_end_factor: 0.3
  average: 0.05
  temperature: 0.2
league:
  past: 0
  opponents: [simple]
  opponent_share: 0.15
eval:
  points: 8
  games: 5000
