# The run behind the shipped policy: trashgym train checkpoints/traders.yaml
game: traders
steps: 620M
seed: 1
optimizer: soap
tables: # each entry gets about as many steps
  - {}
  - {}
  - {}
  - {}
  - {}
  - {}
  - {}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: 4}
  - {players: {uniform: [3, 6]}}
  - {preset: classic, players: {choices: [2, 2, 2, 3, 4, 5, 6]}}
  - &house # each count from none to double
    preset: {choices: [standard, standard, standard, classic]}
    prices.2: {uniform: [1, 8]}
    prices.4: &four {uniform: [0, 8]}
    prices.6: *four
    prices.8: *four
    cards: &cards
      hodl: *four
      fud: &three {uniform: [0, 6]}
      shill: &two {uniform: [0, 4]}
      chart_analysis: *three
      server_down: *two
      price_rigging: *two
      swap: *three
      high_gas_fees: *three
      rewind: *two
      meme: {uniform: [0, 20]}
      fake_news: *three
      cancel_order: *four
      scam_rumours: *four
      airdrop: *three
      tax_raid: *two
      coin: {uniform: [0, 30]}
      stop_loss: {uniform: [0, 15]}
  - {<<: *house, cards: {<<: *cards, stop_loss: {uniform: [0, 2]}}} # these play very differently, and are seldom drawn
  - {<<: *house, players: {choices: [2, 2, 2, 2, 3, 4, 5, 6]}}
net:
  hidden: [128, 128]
critic:
  hidden: [64, 64]
ppo:
  batch: 65536
  minibatch: 8192
  epochs: 1
  learning_rate: 2.8e-3
  weight_decay: 0.04
  lambda: 0.85
  value: 2
  entropy: 0.08
  entropy_end_factor: 0.2
  barrier: 0.002
  barrier_end_factor: 0.4
  average: 0.03
  temperature: 0.25
league:
  opponents: [simple] # self-play alone forgets how to beat weak players
  opponent_share: 0.005 # and with more, it takes any opponent that holds its cards for one
eval:
  points: 6
  games: 5000
