# The first of two runs behind the shipped policy: trashgym train checkpoints/war-first.yaml --out runs/war-first
game: war
steps: 320M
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
net:
  hidden: [256, 128]
ppo:
  batch: 65536
  minibatch: 4096
  epochs: 1
  learning_rate: 2.5e-3
  weight_decay: 0
  lambda: 0.7
  value: 2
  entropy: 0.08
  entropy_end_factor: 0.06
  average: 0.03
  temperature: 0.3
league:
  past: 0.1
  snapshots: 16
  opponents: [simple]
  opponent_share: 0.1
eval:
  points: 20
  games: 5000
