package agents

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// marked is a bot that tells which Definition made it.
type marked struct {
	env.Agent
	mark string
}

// baseline returns a bot for one game. The registry forgets it after the test.
func baseline(t *testing.T, name, game string, options ...string) Definition {
	before := kinds()
	t.Cleanup(func() { registry.kinds = before })
	return Definition{
		Name: name, Baseline: true, Options: options, Plays: func(id string) bool { return id == game },
		New: func(s Setup) (env.Agent, error) {
			random, err := bots.New(game, "random")
			return marked{random, game + s.Options["depth"]}, err
		},
	}
}

func TestAGamesOwnBotsMayShareOurNames(t *testing.T) {
	for _, id := range []string{"market", "fair"} {
		remove, err := env.Add(gametest.Market(id, 40))
		if err != nil {
			t.Fatal(err)
		}
		defer remove()
	}
	Register(baseline(t, "expert", "market", "depth"))
	Register(baseline(t, "simple", "market"))
	Register(baseline(t, "expert", "fair"))
	for game, want := range map[string]string{"market": "[random expert simple]", "fair": "[random expert]", "war": "[random simple expert]"} {
		if have := fmt.Sprint(Baselines(game)); have != want {
			t.Errorf("%s has the bots %s, want %s", game, have, want)
		}
	}
	if all := Names(""); slices.Contains(all[slices.Index(all, "expert")+1:], "expert") {
		t.Errorf("a name is listed twice: %v", all)
	}
	for _, c := range [][3]string{
		{"expert@depth=2", "market", "market2"}, {"Expert", "fair", "fair"}, {"expert", "war", "ours"},
		{"expert@depth=2", "war", `takes no option "depth" in war`}, {"simple", "fair", "does not play fair"},
	} {
		ref, err := Open(c[0])
		if err != nil {
			t.Fatal(err)
		}
		have := "ours"
		if e, err := ref.Entrant(gametest.New(t, c[1])); err != nil {
			have = err.Error()
		} else if agent, _ := e.New(); fmt.Sprintf("%T", agent) == "agents.marked" {
			have = agent.(marked).mark
		}
		if !strings.HasSuffix(have, c[2]) && !strings.Contains(have, c[2]+";") {
			t.Errorf("%s in %s gives %q, want %q", c[0], c[1], have, c[2])
		}
	}
}

func TestANameIsTakenOnceInEachGame(t *testing.T) {
	everywhere := baseline(t, "simple", "kuhn")
	everywhere.Plays = nil
	for want, d := range map[string]Definition{
		"both play war": baseline(t, "Expert", "war"), "both play kuhn": baseline(t, "random", "kuhn"),
		"shipped policies": baseline(t, "trained", "mine"), "give it Plays": everywhere,
	} {
		func() {
			defer func() {
				if have := fmt.Sprint(recover()); !strings.Contains(have, want) {
					t.Errorf("%s: got %s, want %q", d.Name, have, want)
				}
			}()
			Register(d)
		}()
	}
}
