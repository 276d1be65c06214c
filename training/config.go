package training

import (
	"runtime"
	"slices"
	"time"

	"github.com/trashgym/trashgym/env"
)

// Config holds every setting of a run. Start from [DefaultConfig], or from a game's tuned config
// in package configs.
//
// A field's tags make it a [Key]: its name, its help, and the min and max of a number or the
// choices of a string. The key of a struct is the first part of the keys in it. The tag zero is what
// the field's zero value stands for, which a run that is older than the key has. A string with the tag list
// may hold several items, one on each line.
type Config struct {
	Game            string        `key:"game" help:"the game to learn"`
	Steps           int64         `key:"steps" min:"1" max:"1e15" help:"decisions to learn from; the learning rate and the bonuses fall over this many"`
	Time            time.Duration `key:"time" help:"end within this long, final games included, even with steps left; 0 is no limit"`
	Seed            uint64        `key:"seed" help:"fixes the whole run"`
	Threads         int           `key:"threads" min:"0" max:"1024" help:"cores to use; 0 is all. The weights do not depend on it"`
	Replicas        int           `key:"replicas" min:"1" max:"256" zero:"1" help:"copies that learn side by side and are merged after each batch; steps counts them all"`
	Algorithm       string        `key:"algorithm" choices:"ppo dmc" zero:"ppo" help:"ppo, or dmc for Deep Monte Carlo"`
	Imitate         string        `key:"imitate" list:"true" help:"an agent to copy, or files of decisions, in place of learning by self-play"`
	Loss            string        `key:"loss" help:"a loss that your own module has registered, in place of PPO's"`
	Backend         string        `key:"backend" choices:"simd gorgonia" zero:"simd" help:"what works out PPO's gradients: simd (fast) or gorgonia (a slow check on it)"`
	Optimizer       string        `key:"optimizer" choices:"adam soap" zero:"adam" help:"adam, or soap, which learns more from each step and costs a little more"`
	Init            string        `key:"init" help:"a policy to start from, in place of random weights; its shape replaces net.hidden"`
	CheckpointEvery time.Duration `key:"checkpoint_every" help:"time between saves"`
	Keep            int           `key:"keep" min:"0" max:"1000" help:"policies kept in the run's folder policies/, evenly over the run"`

	Rewards   RewardsConfig `key:"rewards"`
	Net       NetConfig     `key:"net"`
	Critic    CriticConfig  `key:"critic"`
	PPO       PPOConfig     `key:"ppo"`
	DMC       DMCConfig     `key:"dmc"`
	Imitation FitConfig     `key:"imitation"`
	League    LeagueConfig  `key:"league"`
	Eval      EvalConfig    `key:"eval"`

	Rules  env.Rules   // the one table to train on, or options to lay over each of Tables
	Tables []env.Rules // a mix of tables to train on, each entry for about as many steps
}

// RewardsConfig says how the learner reads what the game pays. Results are always as the game pays them.
type RewardsConfig struct {
	Normalize bool `key:"normalize" help:"learn in standard deviations of the rewards, so that their unit and offset do not matter"`
	Center    bool `key:"center" help:"take the mean of all seats' rewards off each, so that they play to beat each other"`
}

// NetConfig shapes the network.
type NetConfig struct {
	Hidden []int `key:"hidden" min:"1" help:"the width of each hidden layer"`
}

// CriticConfig shapes the critic: a second network, used only in training, that sees what every seat sees.
type CriticConfig struct {
	Hidden []int `key:"hidden" min:"0" help:"the widths of a second network that sees every seat's cards, to judge moves in training; none if empty"`
}

// PPOConfig holds the loss and the optimiser. A value with an end factor falls, as the steps go by,
// to that share of itself.
type PPOConfig struct {
	FitConfig
	Beta1            float64 `key:"beta1" min:"0" max:"0.9999" help:"the optimiser's momentum: the share of its mean gradient that each step keeps"`
	Beta2            float64 `key:"beta2" min:"0" max:"0.99999" help:"the same for its mean squared gradient"`
	MaxGradNorm      float64 `key:"max_grad_norm" min:"0" max:"1e6" help:"longer gradients are scaled down to this; 0 is no limit"`
	WeightDecay      float64 `key:"weight_decay" min:"0" max:"100" help:"each step of the optimiser shrinks the weights by this times the learning rate"`
	CenterInputs     bool    `key:"center_inputs" help:"learn as if each input had its mean taken off, which makes a high learning rate safe"`
	Lambda           float64 `key:"lambda" min:"0" max:"1" help:"how far advantages trust outcomes over values (GAE)"`
	Optimism         float64 `key:"optimism" min:"0" max:"1" help:"share taken off each advantage below 0 at the start, so that risky plans are still tried; it is gone after 60% of the steps"`
	Clip             float64 `key:"clip" min:"0" max:"10" help:"how far the probability ratio may stray from 1"`
	Entropy          float64 `key:"entropy" min:"0" max:"1e6" help:"weight of the entropy bonus at the start"`
	EntropyEndFactor float64 `key:"entropy_end_factor" min:"1e-6" max:"1" help:"the share of it left at the end; it falls geometrically"`
	Barrier          float64 `key:"barrier" min:"0" max:"1e6" help:"weight at the start of the log barrier, which keeps rare actions alive"`
	BarrierEndFactor float64 `key:"barrier_end_factor" min:"1e-6" max:"1" help:"the share of it left at the end; it falls geometrically"`
	Magnet           float64 `key:"magnet" min:"0" max:"1e6" help:"weight of the pull toward a slow copy of the policy"`
	MagnetRate       float64 `key:"magnet_rate" min:"0" max:"1" help:"how far that copy moves toward the policy after each batch"`
}

// FitConfig holds the keys that every way of learning has.
type FitConfig struct {
	Batch                 int     `key:"batch" min:"1" max:"4194304" help:"about how many steps are played for each update"`
	Minibatch             int     `key:"minibatch" min:"1" max:"4194304" help:"about how many steps make one gradient"`
	Epochs                int     `key:"epochs" min:"1" max:"100" help:"passes over each batch"`
	LearningRate          float64 `key:"learning_rate" min:"0" max:"1e6" help:"the step size at the start"`
	LearningRateEndFactor float64 `key:"learning_rate_end_factor" min:"0" max:"1" help:"the share of it left at the end; it falls linearly"`
	Value                 float64 `key:"value" min:"0" max:"1e6" help:"weight of the value loss"`
	Average               float64 `key:"average" min:"0" max:"1" help:"save the weights averaged over this share of the steps so far; 0 saves the latest"`
	Temperature           float64 `key:"temperature" min:"0.01" max:"1" help:"below 1, the saved policy favours its best moves more than in training"`
}

// DMCConfig holds the keys of Deep Monte Carlo.
type DMCConfig struct {
	FitConfig
	Epsilon float64 `key:"epsilon" min:"0" max:"1" help:"share of the moves that are made at random in training"`
	Unit    float64 `key:"unit" min:"1e-9" max:"1e9" help:"the reward that one logit stands for; in standard deviations with rewards.normalize"`
}

// LeagueConfig says whom the learner plays besides itself.
type LeagueConfig struct {
	Past          float64  `key:"past" min:"0" max:"1" help:"share of self-play that is against a past snapshot"`
	Snapshots     int      `key:"snapshots" min:"1" max:"128" help:"snapshots taken, evenly over the run"`
	Opponents     []string `key:"opponents" help:"fixed agents to train against"`
	OpponentShare float64  `key:"opponent_share" min:"0" max:"1" help:"share of the steps that are against them, if there are any"`
}

// EvalConfig says how the policy is measured as it learns.
type EvalConfig struct {
	Points     int `key:"points" min:"0" max:"10000" help:"times that the policy is measured, evenly over the run"`
	Games      int `key:"games" min:"1" max:"1e9" help:"games against each bot at those times"`
	FinalGames int `key:"final_games" min:"0" max:"1e9" help:"games against each bot at the end, on other deals; 0 skips that"`
}

// maxSnapshots is the max of league.snapshots, which bounds the size of a resume file.
const maxSnapshots = 128

// DefaultConfig returns settings that suit a game for which none have been tuned.
func DefaultConfig(game string) Config {
	return Config{
		Game: game, Steps: 10_000_000, Seed: 1, Replicas: 1, Keep: 10, Algorithm: "ppo", Backend: "simd", Optimizer: "soap",
		Rewards: RewardsConfig{Normalize: true},
		Net:     NetConfig{Hidden: []int{128, 128}},
		Critic:  CriticConfig{Hidden: []int{64, 64}},
		PPO: PPOConfig{
			FitConfig: FitConfig{
				Batch: 16384, Minibatch: 1024, Epochs: 1, LearningRate: 3e-3, Value: 1, Temperature: 1,
			},
			Beta1: 0.9, Beta2: 0.99, MaxGradNorm: 0.5, Lambda: 0.8, Clip: 0.2,
			Entropy: 0.04, EntropyEndFactor: 0.2, BarrierEndFactor: 0.2, MagnetRate: 0.02,
		},
		DMC: DMCConfig{
			FitConfig: FitConfig{Batch: 16384, Minibatch: 2048, Epochs: 1, LearningRate: 2e-3, Value: 1, Average: 0.05, Temperature: 0.1},
			Epsilon:   0.1, Unit: 0.03,
		},
		Imitation:       FitConfig{Batch: 8192, Minibatch: 512, Epochs: 1, LearningRate: 5e-3, Value: 0.5, Temperature: 1},
		League:          LeagueConfig{Snapshots: 16, OpponentShare: 1},
		Eval:            EvalConfig{Points: 20, Games: 1000, FinalGames: 20_000},
		CheckpointEvery: 10 * time.Second,
	}
}

// BareConfig returns what a stored config is laid over. A key that is newer than that has its zero value,
// which means what was done before it, or else its default if it belongs to a newer way of learning.
// Before rewards.center, all rewards summed to 0: the PettingZoo host took off their mean.
func BareConfig() Config {
	usual := DefaultConfig("")
	return Config{Rewards: RewardsConfig{Center: true}, DMC: usual.DMC, Imitation: usual.Imitation}
}

// Refine makes the run go on from a finished policy, gently, so that it starts level with that.
func (c *Config) Refine(agent string) {
	c.Init = agent
	c.PPO.LearningRate /= 4
	c.PPO.Entropy *= c.PPO.EntropyEndFactor
	c.PPO.Barrier *= c.PPO.BarrierEndFactor
	c.PPO.Optimism = 0
}

func (c *Config) threads() int {
	if c.Threads == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return c.Threads
}

func (c *Config) replicas() int { return max(1, c.Replicas) }

// Agents returns the names of the agents that a run opens: Init, the teacher, and the fixed opponents.
func (c *Config) Agents() []string {
	return append(slices.DeleteFunc([]string{c.Init, c.teacher()}, func(name string) bool { return name == "" }), c.League.Opponents...)
}
