# The run behind the shipped policy: trashgym train checkpoints/toss.yaml
game: toss
steps: 240M
seed: 1
optimizer: soap
tables: # each entry gets about as many steps
  - {}
  - {}
  - {}
  - &house
    paper: &piece
      count: {uniform: [0, 4]}
      on_target: [&chance {uniform: [0.2, 0.95]}, *chance, *chance]
      batted: *chance
    bottle: *piece
    can: *piece
  - *house
net:
  hidden: [64, 64]
critic:
  hidden: []
ppo:
  batch: 65536
  minibatch: 8192
  epochs: 1
  learning_rate: 3e-3
  beta1: 0
  weight_decay: 0.015
  lambda: 0.7
  value: 1
  entropy: 0
  barrier: 0.02
  barrier_end_factor: 0.1
  magnet: 0.3
  average: 0.15
eval:
  points: 4
