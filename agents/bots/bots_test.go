package bots

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
)

func TestNewGoesByName(t *testing.T) {
	if have := fmt.Sprint(Names("trash"), Names("homemade")); have != "[random simple expert] [random]" {
		t.Errorf("the names are %s", have)
	}
	if bot, err := New("homemade", "Random"); err != nil || bot != (random{}) {
		t.Errorf("a user's game gets %v, %v", bot, err)
	}
	for game, want := range map[string]string{"trash": `nearest is "expert"`, "homemade": "valid: random)"} {
		if _, err := New(game, "exprt"); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want bad input with %s", game, err, want)
		}
	}
}

// eachBot runs a test for every bot of every game, at a table where a seat has to decide.
func eachBot(t *testing.T, test func(t *testing.T, bot env.Strategy, e *env.Env)) {
	for game := range byGame {
		for _, name := range Names(game) {
			t.Run(game+" "+name, func(t *testing.T) {
				e := env.NewEnv(gametest.New(t, game))
				bot, err := New(game, name)
				if _, dealErr := e.Reset(1); err != nil || dealErr != nil {
					t.Fatal(err, dealErr)
				}
				test(t, bot, e)
			})
		}
	}
}

func TestBotsActAsTheyState(t *testing.T) {
	const draws = 300
	eachBot(t, func(t *testing.T, bot env.Strategy, e *env.Env) {
		rng, v := rand.New(rand.NewPCG(1, 1)), e.View()
		stated, counts := slices.Repeat([]float64{9}, len(e.Spec().Actions)), map[env.Action]float64{}
		if err := bot.Probabilities(t.Context(), [][]float64{stated}, []env.View{v}); err != nil {
			t.Fatal(err)
		}
		for range draws {
			a, err := bot.Act(t.Context(), v, rng)
			if err != nil || !v.Legal().Has(a) {
				t.Fatal(a, err)
			}
			counts[a]++
		}
		for a, p := range stated {
			if share := counts[env.Action(a)] / draws; !(math.Abs(share-p) <= 4*math.Sqrt(p*(1-p)/draws)+1e-9) {
				t.Errorf("%s has the chance %g, and was chosen %g of the time", e.Spec().Actions[a], p, share)
			}
		}
	})
}

func TestBotsNeedADecision(t *testing.T) {
	eachBot(t, func(t *testing.T, bot env.Strategy, e *env.Env) {
		rng := rand.New(rand.NewPCG(1, 1))
		for legal := e.View().Legal(); legal.Count() > 0; legal = e.View().Legal() {
			if _, err := e.Step(legal.Nth(rng.IntN(legal.Count()))); err != nil {
				t.Fatal(err)
			}
		}
		_, acting := bot.Act(t.Context(), e.View(), rng)
		stating := bot.Probabilities(t.Context(), [][]float64{make([]float64, len(e.Spec().Actions))}, []env.View{e.View()})
		if !errors.Is(acting, errNoDecision) || !errors.Is(stating, errNoDecision) {
			t.Errorf("after the end, Act gives %v and Probabilities %v", acting, stating)
		}
	})
}

func TestBotsRefuseAnotherGamesView(t *testing.T) {
	eachBot(t, func(t *testing.T, bot env.Strategy, e *env.Env) {
		_, err := bot.Act(t.Context(), struct{ env.View }{e.View()}, rand.New(rand.NewPCG(1, 1)))
		if _, readsAny := bot.(random); readsAny != (err == nil) {
			t.Errorf("Act gives %v", err)
		}
	})
}

// seedViews gives a fuzz test a view of each kind that random play comes to.
func seedViews[V env.View](f *testing.F, g env.Game, kind func(V) any) {
	views, err := env.SampleViews(g, 1000)
	if err != nil {
		f.Fatal(err)
	}
	seeded := map[any]bool{}
	for _, v := range views {
		if k := kind(v.(V)); !seeded[k] {
			data, err := json.Marshal(v)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(data)
			seeded[k] = true
		}
	}
}
