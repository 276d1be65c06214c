# Training settings for Trash Traders. docs/configuration.md explains every key.
game: traders
steps: 30M
optimizer: soap

rewards:
  normalize: false # these settings are tuned to the game's own unit

net:
  hidden: [64, 64]

critic:
  hidden: [64, 64]

ppo:
  batch: 24576
  minibatch: 3072
  epochs: 1 # new games cost less than a second pass is worth
  learning_rate: 2.8e-3
  weight_decay: 0.05
  lambda: 0.8
  value: 2
  entropy: 0.1
  entropy_end_factor: 0.08
  average: 0.05
  temperature: 0.3 # publish a decisive policy
