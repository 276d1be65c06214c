# Training settings for the card game Trash War. docs/configuration.md explains every key.
game: war
steps: 54M # a few minutes on two cores; 5M already draws level with expert
optimizer: soap

rewards:
  normalize: false # these settings are tuned to the game's own unit

net:
  hidden: [64, 64] # over so few steps it learns as much as a wider one, in half the time

critic:
  hidden: [64, 64]

ppo:
  batch: 32768
  minibatch: 4096
  epochs: 1 # new games cost less than a second pass is worth
  learning_rate: 4e-3
  weight_decay: 0.05
  lambda: 0.6
  value: 2
  entropy: 0.06 # kept high, or the policy settles on a way of aiming too soon
  entropy_end_factor: 0.5
  barrier: 0.003
  barrier_end_factor: 0.3
  average: 0.05
  temperature: 0.1 # publish a decisive policy
