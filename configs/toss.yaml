# Training settings for the tossing game. They are also the run behind the shipped policy.
game: toss
steps: 30M

net:
  hidden: [32] # the equilibrium is simple, and a bigger network only fits more noise

ppo:
  batch: 49152 # few, accurate updates: the mix of lanes must be right to within a percent
  minibatch: 6144
  epochs: 1
  learning_rate: 4e-3
  beta1: 0 # momentum drives self-play round in circles
  lambda: 0.8 # lower, and errors of the value fix the order of the pieces, so other orders go unpractised
  value: 1
  entropy: 0
  barrier: 0.02
  barrier_end_factor: 0.2
  magnet: 0.3 # damps the circling
  average: 0.1

eval:
  points: 10
