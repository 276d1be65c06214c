# Training settings for Trash. docs/configuration.md explains every key, and those left out.
game: trash
steps: 5M # seconds on two cores; there is little to learn, and this learns it
optimizer: adam # the quickest, and enough

rewards:
  normalize: false # these settings are tuned to the game's own unit

# The table. `trashgym games trash` lists the options.
# rules:
#   preset: locked
#   players: 3

net:
  hidden: [64, 64]

critic:
  hidden: [] # no seat knows more than another

ppo:
  batch: 16384 # steps played between updates
  minibatch: 1024
  epochs: 2
  learning_rate: 2e-3 # it falls to 0 over the run
  lambda: 0.6 # the cards decide most games, so trust the value over the outcome
  value: 2
  entropy: 0.02
  temperature: 0.3 # nothing is gained by bluffing, so publish a decisive policy

eval:
  points: 10
  games: 4000
  final_games: 100k # the bots are within a point of each other
