# Training settings for the tossing game.
game: toss
steps: 20M
optimizer: adam

rewards:
  normalize: false # these settings are tuned to the game's own unit

net:
  hidden: [32] # the equilibrium is simple, and a bigger network only fits more noise

critic:
  hidden: []

ppo:
  batch: 32768 # few, accurate updates: the mix of lanes must be right to within a percent
  minibatch: 4096
  epochs: 1
  learning_rate: 8e-3
  beta1: 0 # momentum drives self-play round in circles
  weight_decay: 0.15 # keeps the mix from drifting with the score, on which it should not depend
  lambda: 0.7 # lower, and errors of the value fix the order of the pieces, so other orders go unpractised
  value: 0.2 # the value needs the score, and would make the shared layer follow it
  entropy: 0
  barrier: 0.02
  barrier_end_factor: 0.2
  magnet: 0.3 # damps the circling
  average: 0.15

eval:
  points: 10
