# The run behind the shipped policy: trashgym train checkpoints/trash.yaml
game: trash
steps: 150M
seed: 1
tables: # choices matter most under the locked rules
  - {preset: locked}
  - {preset: locked}
  - {preset: locked}
  - {preset: locked, match: ladder}
  - {preset: locked, players: 3}
  - {preset: locked, players: 4}
  - {preset: locked, players: 5}
  - {preset: locked, players: 6}
  - {preset: classic}
  - {preset: classic, match: ladder}
  - {preset: classic, players: 3}
  - {preset: classic, players: 4}
  - {preset: classic, players: 5}
  - {preset: classic, players: 6}
  - {preset: king-redraw}
  - {preset: king-redraw, match: ladder}
  - {preset: king-redraw, players: 3}
  - {preset: king-redraw, players: 4}
  - {preset: king-redraw, players: 5}
  - {preset: king-redraw, players: 6}
net:
  hidden: [64, 64]
ppo:
  batch: 65536
  minibatch: 8192
  epochs: 1
  learning_rate: 3e-3
  lambda: 0.3
  value: 4
  entropy: 0.04
  entropy_end_factor: 0.1
  average: 0.05
  temperature: 0.2
eval:
  points: 10
  games: 40k
  final_games: 200k
