# The first of two runs behind the shipped policy: trashgym train checkpoints/traders-first.yaml --out runs/traders-first
game: traders
steps: 260M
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
net:
  hidden: [192, 128]
ppo:
  batch: 65536
  minibatch: 4096
  epochs: 1
  learning_rate: 2e-3
  weight_decay: 0
  lambda: 0.88
  value: 2
  entropy: 0.1
  entropy_end_factor: 0.08
  average: 0.03
  temperature: 0.3
league:
  past: 0.1
  snapshots: 16
  opponents: [simple]
  opponent_share: 0.15
eval:
  points: 20
  games: 5000
