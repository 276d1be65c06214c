# A small sweep: trashgym sweep examples/sweep.yaml
# docs/sweeps.md explains every key.
version: 1

config: # what all trials share
  game: kuhn
  steps: 10k
  ppo: {batch: 1000, minibatch: 250}
  eval: {points: 4, games: 200, final_games: 200}

search: grid
vary:
  ppo.learning_rate: [3e-4, 1e-2]
  net.hidden: [[16], [32, 32]]

seeds: [1, 2, 3]

rank:
  by: win_rate
  opponents: [random]
  games: 2k
