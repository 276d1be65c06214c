package training

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training/loss"
)

// The ways of learning. Each is also the group of its keys.
const (
	byPPO       = "ppo"
	byDMC       = "dmc"
	byImitation = "imitation"
)

func (c *Config) method() string {
	if c.Imitate != "" {
		return byImitation
	}
	return cmp.Or(strings.ToLower(c.Algorithm), byPPO)
}

// fitConfig returns the keys that every method has, from the group of the one in use.
func (c *Config) fitConfig() FitConfig {
	switch c.method() {
	case byDMC:
		return c.DMC.FitConfig
	case byImitation:
		return c.Imitation
	}
	return c.PPO.FitConfig
}

// critic returns the widths of the critic, which only PPO has.
func (c *Config) critic() []int {
	if c.method() != byPPO {
		return nil
	}
	return c.Critic.Hidden
}

// formula returns the user's loss, or nil if there is none. Only a program that trains needs to know it.
func (c *Config) formula() (loss.Formula, error) {
	if c.Loss == "" {
		return nil, nil
	}
	f, err := loss.Lookup(c.Loss)
	if err != nil {
		return nil, fmt.Errorf("loss %w", err)
	}
	return f, nil
}

// uses reports whether a key is outside the groups of the methods that are not in use.
func (c *Config) uses(key string) bool {
	group, _, _ := strings.Cut(key, ".")
	return group == c.method() || !slices.Contains([]string{byPPO, byDMC, byImitation}, group)
}

// CheckTyped refuses a key of the other algorithm, which a user who typed it expects to count.
// While a run imitates, the keys of both are only [Config.Idle], so that one file serves it and the run after it.
func (c *Config) CheckTyped(key string) error {
	group, name, _ := strings.Cut(key, ".")
	if c.uses(key) || group == byImitation || c.Imitate != "" {
		return nil
	}
	advice := "remove it"
	if own := c.method() + "." + name; slices.ContainsFunc(c.Keys(), func(k Key) bool { return k.Name == own }) {
		advice = "write " + own
	}
	return input.Errorf("%s is a key of the algorithm %s, and this run's is %s: %s, or set algorithm=%s", key, group, c.method(), advice, group)
}
