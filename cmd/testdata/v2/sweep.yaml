config:
  game: kuhn
  steps: 1000
  net.hidden: 4
  eval: {points: 0, final_games: 0}
seeds: [1]
rank: {games: 100, opponents: [rival]}
