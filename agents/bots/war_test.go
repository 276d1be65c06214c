package bots

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/war"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

// warPlay plays the named bots against each other.
func warPlay(t *testing.T, games int, names string) gametest.Figures {
	t.Helper()
	var agents []env.Agent
	for name := range strings.SplitSeq(names, ",") {
		bot, err := New("war", name)
		if err != nil {
			t.Fatal(err)
		}
		agents = append(agents, bot)
	}
	return gametest.Play(t, gametest.New(t, "war", fmt.Sprint("players=", len(agents))), games, 1, agents...)
}

func TestWarReference(t *testing.T) {
	for names, want := range map[string]gametest.Reference{
		"random,random":        {FirstWins: 0.501, SeatZeroWins: 0.546, Turns: 27.33, Decisions: 68.74},
		"simple,random":        {FirstWins: 0.654, SeatZeroWins: 0.544, Turns: 28.46, Decisions: 65.25},
		"random,random,random": {FirstWins: 0.334, SeatZeroWins: 0.366, Turns: 47.03, Decisions: 119.62},
	} {
		t.Run(names, func(t *testing.T) { warPlay(t, 9000, names).Match(t, want) })
	}
}

func TestWarExpertStrength(t *testing.T) {
	for _, c := range []struct {
		names string
		games int
		want  float64
	}{
		{"expert,random", 4000, 0.91},
		{"expert,simple", 4000, 0.82},
		{"expert,simple,simple,simple", 3000, 0.64},
	} {
		if wins := warPlay(t, c.games, c.names).FirstWins; wins.Value() < c.want-4*wins.StdErr() {
			t.Errorf("%s: expert wins %.3f of %d games, want %g", c.names, wins.Value(), c.games, c.want)
		}
	}
}

// warUse does with a valid view all that a server would, and fails if a bot's move is not legal.
func warUse(t *testing.T, g env.Game, v *war.View) {
	v.Encode(make([]float32, g.Spec().ObservationSize()))
	legal, text := v.Legal(), v.String()
	if legal.Count() == 0 {
		return
	}
	for a := range legal.All() {
		if v.Describe(a) == "" {
			t.Errorf("action %d has no words in\n%s", a, text)
		}
	}
	table := g.NewState()
	for _, choose := range []rule[*war.View]{warSimple, warTuned.choose} {
		a := choose(v, legal)
		if !legal.Has(a) {
			t.Fatalf("action %d is not legal in\n%s", a, text)
		}
		if g.(env.Dealer).Deal(table, v, 1) != nil {
			continue // its rules are not those of g
		}
		after := g.NewView()
		err := table.Step(a)
		if table.Look(after, v.Seat); err != nil || after.Validate() != nil {
			t.Fatalf("action %d gives %v, %v in\n%s", a, err, after.Validate(), text)
		}
	}
}

func FuzzWarView(f *testing.F) {
	g := gametest.New(f, "war", "players=3")
	seedViews(f, g, func(v *war.View) any { return [3]int{int(v.Decision), len(v.Attacks), len(v.Loaded)} })
	f.Fuzz(func(t *testing.T, data []byte) {
		if v := new(war.View); json.Unmarshal(data, v) == nil && v.Validate() == nil {
			warUse(t, g, v)
		}
	})
}
