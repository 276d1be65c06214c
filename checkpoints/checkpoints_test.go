package checkpoints

import (
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/agents/solve"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/poker"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestWhatIsShipped(t *testing.T) {
	if want := []string{"toss", "traders", "trash", "war"}; !slices.Equal(Games(), want) {
		t.Errorf("got %v, want %v", Games(), want)
	}
	for _, game := range Games() {
		if size := len(must(files.ReadFile(game + extension))); size > 2e6 {
			t.Errorf("%s has %d bytes", game, size)
		}
	}
	if _, err := Policy("kuhn"); err == nil || !strings.Contains(err.Error(), "train --game kuhn") {
		t.Errorf("kuhn: %v", err)
	}
}

func wins(t *testing.T, p *policy.Policy, bot string, games int, rules ...string) gametest.Mean {
	t.Helper()
	g := gametest.New(t, p.Info().Game, rules...)
	if !p.TrainedOn(g.Spec()) {
		t.Errorf("%s is not trained on %v", p.Info().Game, rules)
	}
	others := slices.Repeat([]env.Agent{must(bots.New(p.Info().Game, bot))}, g.Spec().Players-1)
	return gametest.Play(t, g, games, 1, append([]env.Agent{p}, others...)...).FirstWins
}

// A change to an encoder that forgets to raise the layout version shows here.
func TestThePoliciesStillPlayWell(t *testing.T) {
	for _, c := range []struct {
		game, bot string
		rules     []string
		least     float64
	}{
		{"trash", "random", []string{"preset=locked"}, 0.62},
		{"trash", "expert", []string{"allow_pass=true", "wilds=Q,K"}, 0.5},
		{"toss", "expert", []string{"paper.on_target=0.9,0.3,0.5", "can.on_target=0.3,0.3,0.9", "can.count=4"}, 0.49},
		{"war", "simple", nil, 0.85},
		{"war", "simple", []string{"players=4"}, 0.6},
		{"traders", "simple", nil, 0.85},
		{"traders", "expert", []string{"cards.stop_loss=15", "cards.coin=5"}, 0.5},
		{"traders", "simple", []string{"players=4"}, 0.45},
	} {
		if got := wins(t, must(Policy(c.game)), c.bot, 600, c.rules...); got.Value() < c.least-4*got.StdErr() {
			t.Errorf("%s %v wins %.3f of 600 games against %s", c.game, c.rules, got.Value(), c.bot)
		}
	}
	if testing.Short() {
		return
	}
	tree := must(solve.New(t.Context(), gametest.New(t, "toss")))
	if got := must(tree.Exploit(t.Context(), must(Policy("toss")))).Exploitability; got > 0.02 {
		t.Errorf("toss has the exploitability %g", got)
	}
}
