# The second run behind the shipped policy: trashgym train checkpoints/war.yaml
# Learning is limited by the luck of the cards, so it takes big, gentle steps and keeps exploring.
game: war
init: runs/war-first
steps: 823447381
seed: 2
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
  - {players: 2}
  - {players: 2}
  - {players: 2, redraw: immediate}
  - {players: 2, redraw: immediate}
  - {players: 3}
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
  minibatch: 16384
  epochs: 1
  learning_rate: 1.6e-3
  learning_rate_end_factor: 0.0851
  weight_decay: 0.04
  lambda: 0.8
  value: 2
  entropy: 0.045
  entropy_end_factor: 0.5787
  barrier: 0.001
  barrier_end_factor: 0.3324
  average: 0.0437
  temperature: 0.1
league:
  past: 0
  opponents: [simple]
  opponent_share: 0.08
eval:
  points: 10
  games: 5000
