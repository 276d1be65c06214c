package training

import (
	"runtime"
	"time"

	"github.com/trashgym/trashgym/env"
)

// Config holds every setting of a run. Start from [DefaultConfig], or from a game's tuned config
// in package configs. [Config.Keys] names and explains each setting.
type Config struct {
	Game   string
	Rules  env.Rules   // the one table to train on, or options to lay over each of Tables
	Tables []env.Rules // a mix of tables to train on, each entry for about as many steps

	Steps   int64
	Time    time.Duration
	Seed    uint64
	Threads int
	Backend string
	Init    string

	Net    NetConfig
	PPO    PPOConfig
	League LeagueConfig
	Eval   EvalConfig

	CheckpointEvery time.Duration
}

// NetConfig shapes the network.
type NetConfig struct {
	Hidden []int
}

// PPOConfig holds the loss and the optimiser. A value with an end factor falls, as the steps go by,
// to that share of itself.
type PPOConfig struct {
	Batch, Minibatch, Epochs            int
	LearningRate, LearningRateEndFactor float64
	Beta1, Beta2, MaxGradNorm           float64
	WeightDecay                         float64
	Lambda, Clip, Value                 float64
	Entropy, EntropyEndFactor           float64
	Barrier, BarrierEndFactor           float64
	Magnet, MagnetRate                  float64
	Average, Temperature                float64
}

// LeagueConfig says whom the learner plays besides itself.
type LeagueConfig struct {
	Past          float64
	Snapshots     int
	Opponents     []string
	OpponentShare float64
}

// EvalConfig says how the policy is measured as it learns.
type EvalConfig struct {
	Points, Games, FinalGames int
}

// DefaultConfig returns settings that suit a game for which none have been tuned.
func DefaultConfig(game string) Config {
	return Config{
		Game: game, Steps: 2_000_000, Seed: 1, Backend: "simd",
		Net: NetConfig{Hidden: []int{128, 128}},
		PPO: PPOConfig{
			Batch: 16384, Minibatch: 1024, Epochs: 2,
			LearningRate: 2e-3, Beta1: 0.9, Beta2: 0.99, MaxGradNorm: 0.5,
			Lambda: 0.9, Clip: 0.2, Value: 0.5,
			Entropy: 0.02, EntropyEndFactor: 0.2, BarrierEndFactor: 0.2, MagnetRate: 0.02, Temperature: 1,
		},
		League:          LeagueConfig{Snapshots: 16, OpponentShare: 1},
		Eval:            EvalConfig{Points: 20, Games: 1000, FinalGames: 20_000},
		CheckpointEvery: 10 * time.Second,
	}
}

func (c *Config) threads() int {
	if c.Threads == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return c.Threads
}

// Agents returns the names of the agents that a run opens: Init, and the fixed opponents.
func (c *Config) Agents() []string {
	if c.Init == "" {
		return c.League.Opponents
	}
	return append([]string{c.Init}, c.League.Opponents...)
}
