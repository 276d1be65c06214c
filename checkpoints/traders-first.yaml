# The first of two runs behind the shipped policy: trashgym train checkpoints/traders-first.yaml --out runs/traders-first
game: traders
steps: 338085671
seed: 1
optimizer: adam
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
  - {players: 2}
  - {players: 3}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 5}
  - {players: 6}
  - {players: 6}
  - {players: 2, preset: classic}
  - {players: 3, preset: classic}
  - {players: 4, preset: classic}
  - {players: 5, preset: classic}
  - {players: 6, preset: classic}
net:
  hidden: [192, 128]
critic:
  hidden: []
ppo:
  batch: 65536
  minibatch: 8192
  epochs: 1
  learning_rate: 2.5e-3
  learning_rate_end_factor: 0.3498
  weight_decay: 0.03
  lambda: 0.93
  value: 2
  entropy: 0.07
  entropy_end_factor: 0.2238
  barrier: 0.003
  barrier_end_factor: 0.2238
  average: 0.02
  temperature: 0.3
league:
  past: 0
  opponents: [simple]
  opponent_share: 0.15
eval:
  points: 10
  games: 5000
