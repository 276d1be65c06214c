# Training settings for the card game Trash War. docs/configuration.md explains every key.
game: war
steps: 80M # a few minutes on two cores; 5M already beats simple by far

ppo:
  batch: 32768
  minibatch: 2048
  epochs: 1 # new games cost less than a second pass is worth
  learning_rate: 2.5e-3
  weight_decay: 0.05
  lambda: 0.7
  value: 2
  entropy: 0.08 # high at first, or the policy settles on a way of aiming too soon
  entropy_end_factor: 0.15
  average: 0.03
  temperature: 0.3 # publish a decisive policy

league:
  past: 0.1
  snapshots: 8
