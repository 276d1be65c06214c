game: kuhn # the game to learn
steps: 20000 # decisions to learn from; the learning rate and the bonuses fall over this many
time: 0s # end within this long, final games included, even with steps left; 0 is no limit
seed: 1 # fixes the whole run
threads: 1 # cores to use; 0 is all. The weights do not depend on it
replicas: 1 # copies that learn side by side and are merged after each batch; steps counts them all
algorithm: ppo # ppo, or dmc for Deep Monte Carlo
imitate: "" # an agent to copy, or files of decisions, in place of learning by self-play
loss: "" # a loss that your own module has registered, in place of PPO's
backend: simd # what works out PPO's gradients: simd (fast) or gorgonia (a slow check on it)
optimizer: adam # adam, or soap, which learns more from each step and costs a little more
init: "" # a policy to start from, in place of random weights; its shape replaces net.hidden
checkpoint_every: 10s # time between saves
keep: 2 # policies kept in the run's folder policies/, evenly over the run
rewards:
  normalize: false # learn in standard deviations of the rewards, so that their unit and offset do not matter
  center: false # take the mean of all seats' rewards off each, so that they play to beat each other
net:
  hidden: [8] # the width of each hidden layer
critic:
  hidden: [] # the widths of a second network that sees every seat's cards, to judge moves in training; none if empty
ppo:
  batch: 4096 # about how many steps are played for each update
  minibatch: 512 # about how many steps make one gradient
  epochs: 1 # passes over each batch
  learning_rate: 0.008 # the step size at the start
  learning_rate_end_factor: 0 # the share of it left at the end; it falls linearly
  value: 0.05 # weight of the value loss
  average: 0.05 # save the weights averaged over this share of the steps so far; 0 saves the latest
  temperature: 1 # below 1, the saved policy favours its best moves more than in training
  beta1: 0 # the optimiser's momentum: the share of its mean gradient that each step keeps
  beta2: 0.99 # the same for its mean squared gradient
  max_grad_norm: 0.5 # longer gradients are scaled down to this; 0 is no limit
  weight_decay: 0 # each step of the optimiser shrinks the weights by this times the learning rate
  center_inputs: true # learn as if each input had its mean taken off, which makes a high learning rate safe
  lambda: 0.9 # how far advantages trust outcomes over values (GAE)
  optimism: 0 # share taken off each advantage below 0 at the start, so that risky plans are still tried; it is gone after 60% of the steps
  clip: 0.2 # how far the probability ratio may stray from 1
  entropy: 0 # weight of the entropy bonus at the start
  entropy_end_factor: 0.2 # the share of it left at the end; it falls geometrically
  barrier: 0.05 # weight at the start of the log barrier, which keeps rare actions alive
  barrier_end_factor: 0.2 # the share of it left at the end; it falls geometrically
  magnet: 0.3 # weight of the pull toward a slow copy of the policy
  magnet_rate: 0.02 # how far that copy moves toward the policy after each batch
league:
  past: 0 # share of self-play that is against a past snapshot
  snapshots: 16 # snapshots taken, evenly over the run
  opponents: [] # fixed agents to train against
  opponent_share: 1 # share of the steps that are against them, if there are any
eval:
  points: 1 # times that the policy is measured, evenly over the run
  games: 100 # games against each bot at those times
  final_games: 2000 # games against each bot at the end, on other deals; 0 skips that
rules: {}
