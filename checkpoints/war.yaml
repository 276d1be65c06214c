# The run behind the shipped policy: trashgym train checkpoints/war.yaml
game: war
steps: 200M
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
  - {redraw: immediate}
  - {players: 4}
  - {players: {uniform: [3, 5]}}
  - &house
    redraw: {choices: [phase, phase, immediate]}
    deck: # each card from none to double
      - [trash_1, {uniform: [0, 36]}, 0]
      - [trash_2, {uniform: [0, 36]}, 0]
      - [trash_3, {uniform: [0, 24]}, 0]
      - [mace_left, {uniform: [0, 8]}, 0]
      - [mace_right, {uniform: [0, 8]}, 0]
      - [mace_back, {uniform: [0, 8]}, 2]
      - [mace_any, {uniform: [0, 6]}, 1]
      - [shield_1, {uniform: [0, 6]}, 1]
      - [shield_2, {uniform: [0, 8]}, 0]
      - [shield_3, {uniform: [0, 8]}, 2]
      - [deflect, {uniform: [0, 12]}, 2]
      - [catapult, {uniform: [0, 10]}, 0]
      - [burn_1, {uniform: [0, 4]}, 1]
      - [burn_2, {uniform: [0, 6]}, 1]
      - [burn_3, {uniform: [0, 6]}, 2]
      - [repair, {uniform: [0, 8]}, 2]
  - {<<: *house, players: {uniform: [2, 5]}}
net:
  hidden: [128, 128]
critic:
  hidden: [64, 64]
ppo:
  batch: 65536
  minibatch: 8192
  epochs: 1
  learning_rate: 3e-3
  weight_decay: 0.04
  lambda: 0.7
  value: 2
  entropy: 0.06
  entropy_end_factor: 0.4
  barrier: 0.003
  barrier_end_factor: 0.3
  average: 0.03
  temperature: 0.1
league:
  opponents: [] # a few games against simple teach it a way of aiming that costs 0.05 against expert
eval:
  points: 6
  games: 5000
