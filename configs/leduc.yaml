# Training settings for Leduc poker. docs/training.md says why games of bluffing need each term.
game: leduc
steps: 100M
optimizer: adam

rewards:
  normalize: false # these settings are tuned to the game's own unit

critic:
  hidden: []

ppo:
  batch: 65536
  minibatch: 16384
  epochs: 1
  learning_rate: 8e-3
  beta1: 0 # momentum drives self-play round in circles
  lambda: 0.9
  value: 0.05 # rewards are in chips
  entropy: 0
  barrier: 0.05 # keeps rare bluffs alive
  barrier_end_factor: 0.2
  magnet: 0.3 # damps the circling
  average: 0.05

eval:
  games: 1000
