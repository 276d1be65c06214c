config:
  game: kuhn
  steps: 1200
  net.hidden: 8
  ppo: {batch: 300, minibatch: 100}
  eval: {points: 0, final_games: 0}
vary:
  ppo.learning_rate: [0, 0.02]
seeds: [1, 2]
rank: {games: 200, opponents: [random]}
