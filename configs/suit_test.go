package configs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/exploit"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
	"github.com/trashgym/trashgym/training"
)

// asStranger returns the config that a game would get if it had none of its own.
func asStranger(t *testing.T, d env.Definition, settings string) training.Config {
	t.Helper()
	d.ID, d.Aliases = "mine", nil
	remove, err := env.Add(d)
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	var stack configs.Stack
	for pair := range strings.FieldsSeq("game=Mine " + settings) {
		key, value, _ := strings.Cut(pair, "=")
		if err := stack.Flags.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	c, err := stack.Config(configs.For)
	if err != nil {
		t.Fatal(err)
	}
	stack.Fit(&c)
	return c
}

func builtIn(id string) env.Definition {
	d, _ := env.Lookup(id)
	return d
}

func TestTheDefaultsSuitTheKindOfGame(t *testing.T) {
	const long, bluffing, partners = "0.6 0.9 0.2", "0 0 1", "0.9 0.9 0.2"
	for _, c := range []struct {
		game           env.Definition
		settings, want string
	}{
		{builtIn("war"), "", long},
		{builtIn("traders"), "", long},
		{builtIn("leduc"), "", bluffing},
		{builtIn("kuhn"), "", bluffing},
		{gametest.Hanabi(), "", partners},
		{gametest.Hanabi(), "ppo.magnet=0.3", partners},
		{builtIn("war"), "ppo.magnet=0.3", bluffing},
		{builtIn("war"), "ppo.magnet=0.3 ppo.temperature=0.5", "0 0 0.5"},
	} {
		ppo := asStranger(t, c.game, c.settings).PPO
		if got := fmt.Sprint(ppo.Optimism, ppo.Beta1, ppo.Temperature); got != c.want {
			t.Errorf("%s %s: the optimism, momentum and temperature are %s, want %s", c.game.ID, c.settings, got, c.want)
		}
	}
}

func TestAStrangersGameOfBluffingGetsAPolicyThatIsHardToExploit(t *testing.T) {
	testenv.Long(t)
	c := asStranger(t, builtIn("leduc"), "steps=200k eval.points=0 eval.final_games=0")
	c.Game = "leduc"
	summary, err := training.Run(t.Context(), c, training.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	policy, err := agents.Open(summary.Policy)
	if err != nil {
		t.Fatal(err)
	}
	result, err := exploit.Measure(t.Context(), gametest.New(t, "leduc"), policy, exploit.Options{})
	if t.Log(result.Exploitability); err != nil || result.Exploitability > 0.6 { // plain self-play leaves over 1
		t.Errorf("a best response wins %g: %v", result.Exploitability, err)
	}
}
