package bots

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/traders"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

var tradersScale = flag.Int("traders.scale", 1, "multiplies the games in the tests of the traders bots")

func tradersPlay(t *testing.T, games int, names string, rules ...string) gametest.Figures {
	t.Helper()
	var agents []env.Agent
	for name := range strings.SplitSeq(names, ",") {
		bot, err := New("traders", name)
		if err != nil {
			t.Fatal(err)
		}
		agents = append(agents, bot)
	}
	rules = append(rules, "players="+strconv.Itoa(len(agents)))
	return gametest.Play(t, gametest.New(t, "traders", rules...), games**tradersScale, 1, agents...)
}

func TestTradersMatchesTheReference(t *testing.T) {
	for names, want := range map[string]gametest.Reference{
		"random,random":        {FirstWins: 0.501, SeatZeroWins: 0.496, Turns: 19.60, Decisions: 72.86},
		"simple,random":        {FirstWins: 0.715, SeatZeroWins: 0.498, Turns: 23.02, Decisions: 93.10},
		"random,random,random": {FirstWins: 0.332, SeatZeroWins: 0.329, Turns: 17.89, Decisions: 70.79},
	} {
		t.Run(names, func(t *testing.T) { tradersPlay(t, 10_000, names).Match(t, want) })
	}
}

func TestTradersExpertIsStrongEnough(t *testing.T) {
	for names, want := range map[string]float64{
		"expert,random":               0.89,
		"expert,simple":               0.85,
		"expert,simple,simple,simple": 0.49,
	} {
		wins := tradersPlay(t, 2500, names).FirstWins
		t.Logf("%s: %.4f ± %.4f", names, wins.Value(), 1.96*wins.StdErr())
		if wins.Value() < want-4*wins.StdErr() {
			t.Errorf("%s: the expert is below %g", names, want)
		}
	}
}

func TestTradersExpertLeadsAtOtherTables(t *testing.T) {
	for players := 2; players <= 6; players++ {
		for _, rules := range []string{"preset=classic", "memes=false cards.coin=3 prices.8=12"} {
			wins := tradersPlay(t, 200, "expert"+strings.Repeat(",simple", players-1), strings.Fields(rules)...).FirstWins
			if wins.Value() < 1/float64(players)+2*wins.StdErr() {
				t.Errorf("%d players, %s: the expert wins only %.3f", players, rules, wins.Value())
			}
		}
	}
}

// FuzzTradersView puts every view that Validate accepts to every use.
func FuzzTradersView(f *testing.F) {
	g := gametest.New(f, "traders", "players=3")
	seedViews(f, g, func(v *traders.View) any { return [2]int{int(v.Decision), int(v.Pending.Card)} })
	table, view, rng := g.NewState(), g.NewView().(*traders.View), rand.New(rand.NewPCG(1, 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		v := g.NewView()
		if json.Unmarshal(data, v) != nil || v.Validate() != nil {
			return
		}
		v.Encode(make([]float32, g.Spec().ObservationSize()))
		text := v.String()
		for a := range v.Legal().All() {
			env.Describe(g.Spec(), v, a)
		}
		for _, name := range Names("traders") {
			bot, _ := New("traders", name)
			if a, err := bot.Act(t.Context(), v, rng); err == nil && !v.Legal().Has(a) {
				t.Fatalf("%s chose %s at\n%s", name, g.Spec().ActionName(a), text)
			}
		}
		if g.(env.Dealer).Deal(table, v, 1) != nil {
			return // other rules, or no decision
		}
		for table.Status() == env.Running {
			table.Look(view, table.Seat())
			if err := table.Step(tradersExpert(view, view.Legal())); err != nil {
				t.Fatalf("%v, after dealing from\n%s", err, text)
			}
		}
	})
}
