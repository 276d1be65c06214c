game: kuhn # the game to learn
steps: 2000 # decisions to learn from; every schedule follows this
time: 1ns # stop after this long, even with steps left; 0 is no limit
seed: 1 # fixes the whole run
threads: 1 # cores to use; 0 is all. The weights do not depend on it
replicas: 1 # copies that each play and learn a batch apart, and are then merged; the weights depend on it, and steps counts them all
algorithm: dmc # how it learns from its own games: ppo, or dmc for Deep Monte Carlo. Each has its keys under its name
imitate: "" # an agent or a .jsonl file of decisions to copy, in place of learning by the algorithm
loss: "" # a loss that your own module has registered, in place of PPO's
backend: simd # who works out PPO's gradients: simd (fast) or gorgonia (a slow check on it)
optimizer: adam # what turns gradients into steps: adam, or soap, which learns more from each and costs a little more
init: "" # a policy to start from, in place of random weights; its shape replaces net.hidden
checkpoint_every: 10s # time between saves
keep: 10 # policies kept in the run's folder policies/, evenly over the run
net:
  hidden: [4] # the width of each hidden layer
critic:
  hidden: [] # the widths of a second network that sees every seat's cards, to judge moves in training; none if empty
dmc:
  batch: 500 # steps between updates, near enough
  minibatch: 250 # steps in one gradient, near enough
  epochs: 1 # passes over each batch
  learning_rate: 0.002 # the step size at the start
  learning_rate_end_factor: 0 # the share of it left at the end; it falls linearly
  value: 1 # weight of the value loss
  average: 0.05 # publish a moving average of the weights over this share of the steps so far
  temperature: 0.1 # publish the logits divided by this
  epsilon: 0.1 # share of the moves that are made at random in training
  unit: 0.03 # the reward that one logit stands for; raise it in step with rewards that are far above 1
league:
  past: 0 # share of self-play that is against a past snapshot
  snapshots: 16 # snapshots taken, evenly over the run
  opponents: [] # fixed agents to train against
  opponent_share: 1 # share of the steps that are against them, if there are any
eval:
  points: 1 # times that the policy is measured, evenly over the run
  games: 10 # games against each bot at those times
  final_games: 10 # games against each bot at the end, on other deals; 0 skips that
rules: {}
