# Training settings for Trash Traders. docs/configuration.md explains every key.
game: traders
steps: 40M

ppo:
  batch: 24576
  minibatch: 3072
  epochs: 1 # new games cost less than a second pass is worth
  learning_rate: 2.5e-3
  weight_decay: 0.05
  lambda: 0.88 # a card that is kept pays off many turns later
  value: 2
  entropy: 0.1
  entropy_end_factor: 0.08
  average: 0.03
  temperature: 0.3 # publish a decisive policy

league:
  past: 0.1
  snapshots: 8
