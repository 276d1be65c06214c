# The second run behind the shipped policy: trashgym train checkpoints/traders.yaml
# It keeps the entropy bonus up: with less, self-play forgets how to beat weak players.
game: traders
init: runs/traders-first
steps: 170M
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
critic:
  hidden: []
ppo:
  batch: 65536
  minibatch: 8192
  epochs: 1
  learning_rate: 1.8e-3
  weight_decay: 0.03
  lambda: 0.93
  value: 2
  entropy: 0.05
  entropy_end_factor: 0.6
  barrier: 0.002
  barrier_end_factor: 0.4
  average: 0.02
  temperature: 0.25
league:
  past: 0
  opponents: [simple]
  opponent_share: 0.25
eval:
  points: 5
  games: 5000
