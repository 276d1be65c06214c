# The first run behind the shipped policy: trashgym train checkpoints/war-first.yaml --out runs/war-first
game: war
steps: 400M
seed: 1
optimizer: adam
tables:
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2}
  - {players: 2, redraw: immediate}
  - {players: 3}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 5}
net:
  hidden: [192, 128]
critic:
  hidden: []
ppo:
  batch: 65536
  minibatch: 8192
  epochs: 1
  learning_rate: 3e-3
  weight_decay: 0.04
  lambda: 0.8
  value: 2
  entropy: 0.06
  entropy_end_factor: 0.15
  barrier: 0.003
  barrier_end_factor: 0.1
  average: 0.02
  temperature: 0.25
league:
  past: 0
  opponents: [simple]
  opponent_share: 0.15
eval:
  points: 10
  games: 5000
