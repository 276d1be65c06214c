# The run behind the shipped policy: trashgym train checkpoints/trash.yaml
game: trash
steps: 80M
seed: 1
optimizer: soap
tables: # each entry gets about as many steps; choices matter most under the locked rules
  - {preset: locked}
  - {preset: locked}
  - {preset: locked, match: ladder}
  - {preset: locked, players: {uniform: [3, 6]}}
  - &usual {preset: {choices: [classic, king-redraw]}, match: {choices: [round, round, ladder]}}
  - {<<: *usual, players: {uniform: [2, 6]}}
  - &house
    slots: {choices: [10, 10, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]}
    wilds: {choices: [none, J, Q, K, "J,Q", "J,K", "Q,K", "J,Q,K"]}
    decks: {uniform: [1, 3]}
    match: {choices: [round, round, ladder, hands]}
    hands: {uniform: [1, 10]}
    jokers: &either {choices: [false, true]}
    swap_wilds: *either
    king_redraw: *either
    initial_discard: *either
    last_turn: *either
    open_discards: *either
    allow_pass: *either
  - *house
  - *house
  - {<<: *house, players: {uniform: [2, 6]}}
net:
  hidden: [64, 64]
critic:
  hidden: []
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
league:
  opponents: [simple] # where a player may pass, self-play alone can settle on passing for ever
  opponent_share: 0.2
eval:
  points: 4
  games: 40k
  final_games: 200k
