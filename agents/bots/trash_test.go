package bots

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/trash"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func trashPlay(t *testing.T, rules, names string, games int) gametest.Figures {
	t.Helper()
	var agents []env.Agent
	for name := range strings.FieldsSeq(names) {
		bot, err := New("trash", name)
		if err != nil {
			t.Fatal(err)
		}
		agents = append(agents, bot)
	}
	return gametest.Play(t, gametest.New(t, "trash", strings.Fields(rules)...), games, 1, agents...)
}

func TestTrashMatchesTheReference(t *testing.T) {
	for _, row := range []struct {
		rules, bots string
		games       int
		want        gametest.Reference
	}{
		{"", "simple simple", 40_000, gametest.Reference{FirstWins: 0.500, SeatZeroWins: 0.532, Turns: 10.86, Decisions: 6.09}},
		{"", "simple random", 40_000, gametest.Reference{FirstWins: 0.574, SeatZeroWins: 0.533, Turns: 11.20, Decisions: 6.49}},
		{"preset=king-redraw", "simple simple", 40_000, gametest.Reference{FirstWins: 0.500, SeatZeroWins: 0.540, Turns: 9.07, Decisions: 6.11}},
		{"preset=locked", "simple simple", 40_000, gametest.Reference{FirstWins: 0.500, SeatZeroWins: 0.525, Turns: 13.96, Decisions: 6.53}},
		{"preset=locked", "simple random", 40_000, gametest.Reference{FirstWins: 0.621, SeatZeroWins: 0.528, Turns: 14.54, Decisions: 7.04}},
		{"match=ladder", "simple simple", 5_000, gametest.Reference{FirstWins: 0.501, SeatZeroWins: 0.507, Turns: 172.88, Decisions: 59.52}},
		{"players=3", "random random random", 30_000, gametest.Reference{FirstWins: 0.333, SeatZeroWins: 0.369, Turns: 17.18, Decisions: 10.19}},
	} {
		t.Run(row.rules+" "+row.bots, func(t *testing.T) { trashPlay(t, row.rules, row.bots, row.games).Match(t, row.want) })
	}
}

func TestTrashExpertStrength(t *testing.T) {
	const games = 100_000
	for _, row := range []struct {
		rules, bots string
		want        float64
	}{
		{"", "expert random", 0.575},
		{"", "expert simple", 0.500},
		{"preset=locked", "expert random", 0.62},
		{"preset=locked", "expert simple", 0.507},
		{"preset=locked players=4", "expert simple simple simple", 0.27},
	} {
		wins := trashPlay(t, row.rules, row.bots, games).FirstWins
		t.Logf("%s, %s: %.4f ± %.4f", row.rules, row.bots, wins.Value(), 1.96*wins.StdErr())
		if wins.Value() < row.want-4*wins.StdErr() {
			t.Errorf("that is short of %g", row.want)
		}
	}
}

func TestTrashChoices(t *testing.T) {
	const down = trash.NoCard
	own := []trash.Card{down, down, down}
	for _, c := range []struct {
		name           string
		view           trash.View
		simple, expert env.Action
	}{
		{"a discard that fits", trash.View{Decision: trash.DecideDraw, TopDiscard: 2, Layouts: [][]trash.Card{own, own}}, trash.TakeDiscard, trash.TakeDiscard},
		{"no passing", trash.View{Decision: trash.DecideDraw, TopDiscard: 9, Layouts: [][]trash.Card{own, own}}, trash.DrawStock, trash.DrawStock},
		{"a copy in a layout", trash.View{Decision: trash.DecidePlace, Layouts: [][]trash.Card{own, {down, 2, down}}}, trash.PlaceWild(1), trash.PlaceWild(2)},
		{"copies in open discards", trash.View{Decision: trash.DecidePlace, Rules: trash.Rules{OpenDiscards: true}, Discards: []int8{0, 0, 2},
			Layouts: [][]trash.Card{own, {down, 2, down}}}, trash.PlaceWild(1), trash.PlaceWild(3)},
		{"the right-hand seat keeps a copy, the left-hand one is not fed", trash.View{Decision: trash.DecidePlace,
			Layouts: [][]trash.Card{own, {down, down, 3}, {1, 2, down}}}, trash.PlaceWild(1), trash.PlaceWild(3)},
	} {
		legal := c.view.Legal()
		if simple, expert := trashSimple(&c.view, legal), trashExpert(&c.view, legal); simple != c.simple || expert != c.expert {
			t.Errorf("%s: simple chooses %d and expert %d, want %d and %d", c.name, simple, expert, c.simple, c.expert)
		}
	}
}

// FuzzTrashView uses every view that passes Validate in every way.
func FuzzTrashView(f *testing.F) {
	for _, rules := range []string{"", "preset=locked players=3 open_discards=true", "hands=2 slots=2 last_turn=true allow_pass=true jokers=true"} {
		e := env.NewEnv(gametest.New(f, "trash", strings.Fields(rules)...))
		for seed := range uint64(4) {
			if _, err := e.Reset(seed); err != nil {
				f.Fatal(err)
			}
			data, err := json.Marshal(e.View())
			if err != nil {
				f.Fatal(err)
			}
			f.Add(data)
		}
	}
	standard := gametest.New(f, "trash")
	f.Fuzz(func(t *testing.T, data []byte) {
		v := standard.NewView().(*trash.View)
		if json.Unmarshal(data, v) != nil || v.Validate() != nil {
			return
		}
		v.Encode(make([]float32, standard.Spec().ObservationSize()))
		if v.String() == "" || v.Decision == trash.NoDecision {
			return
		}
		r := v.Rules
		g := gametest.New(t, "trash", "slots=1", fmt.Sprint("players=", len(v.Layouts)), fmt.Sprint("decks=", r.Decks),
			fmt.Sprintf("wilds=%v", r.Wilds), fmt.Sprint("jokers=", r.Jokers), fmt.Sprint("swap_wilds=", r.SwapWilds))
		for _, name := range Names("trash") {
			bot, err := New("trash", name)
			if err != nil {
				t.Fatal(err)
			}
			a, err := bot.Act(t.Context(), v, rand.New(new(env.Rand)))
			if err != nil {
				t.Fatal(err)
			}
			table := g.NewState()
			if err := g.(env.Dealer).Deal(table, v, 1); err != nil {
				t.Fatal(err)
			}
			if err := table.Step(a); err != nil {
				t.Fatalf("%s: %s: %v", name, v.Describe(a), err)
			}
		}
	})
}
