package price

import (
	"context"
	"encoding/json"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/trashgym/trashgym/env"
)

// truth lists a small game in full, with no code of the package's, for the exact prices.
type truth struct {
	game      env.Enumerable
	spec      env.Spec
	reference env.Strategy
	values    map[string][]float64 // of each table, by seat
	decisions map[string]*decision // by the view's JSON
}

// decision is all the tables with one view.
type decision struct {
	legal   []env.Action
	chances []float64 // the reference's
	reach   float64   // how often a game comes here
	totals  []float64 // each action's price, times the reach
}

// newTruth has the reference in every seat but one, or env.NoSeat, which plays at random.
func newTruth(o Options, random int) *truth {
	e := &truth{
		game: o.Game.(env.Enumerable), spec: o.Game.Spec(), reference: must(o.Reference.New()).(env.Strategy),
		values: map[string][]float64{}, decisions: map[string]*decision{},
	}
	for tables := e.game.Starts(); len(tables) > 0; {
		var next []env.Outcome
		places := map[string]int{}
		for _, table := range tables {
			seat := table.State.Seat()
			if seat == env.NoSeat {
				continue
			}
			d := e.at(table.State)
			d.reach += table.Chance
			for i, a := range d.legal {
				chance := d.chances[i]
				if seat == random {
					chance = 1 / float64(len(d.legal))
				}
				for _, to := range e.game.Outcomes(table.State, a) {
					d.totals[i] += table.Chance * to.Chance * e.value(to.State)[seat]
					key := e.game.Key(to.State)
					if _, known := places[key]; !known {
						places[key] = len(next)
						next = append(next, env.Outcome{State: to.State})
					}
					next[places[key]].Chance += table.Chance * chance * to.Chance
				}
			}
		}
		tables = next
	}
	return e
}

func (e *truth) at(table env.State) *decision {
	v := e.game.NewView()
	table.Look(v, table.Seat())
	key := string(must(json.Marshal(v)))
	if e.decisions[key] == nil {
		all := [][]float64{make([]float64, len(e.spec.Actions))}
		must(0, e.reference.Probabilities(context.Background(), all, []env.View{v}))
		d := &decision{legal: env.AppendLegal(nil, v)}
		for _, a := range d.legal {
			d.chances = append(d.chances, all[0][a])
		}
		d.totals = make([]float64, len(d.legal))
		e.decisions[key] = d
	}
	return e.decisions[key]
}

func (e *truth) value(table env.State) []float64 {
	key := e.game.Key(table)
	if e.values[key] != nil {
		return e.values[key]
	}
	value := make([]float64, e.spec.Players)
	if table.Seat() == env.NoSeat {
		var r env.Result
		must(0, e.spec.ReadResult(&r, table))
		value = r.Rewards
		if e.spec.Payoff == env.Win {
			value = r.Shares
		}
	} else {
		d := e.at(table)
		for i, a := range d.legal {
			for _, to := range e.game.Outcomes(table, a) {
				floats.AddScaled(value, d.chances[i]*to.Chance, e.value(to.State))
			}
		}
	}
	e.values[key] = value
	return value
}

// costs returns that of each of a game's moves.
func (e *truth) costs(g Game) (costs []float64) {
	table := e.game.NewState()
	table.Reset(g.Deal)
	for _, played := range g.Actions {
		d := e.at(table)
		for i, a := range d.legal {
			if a == played {
				costs = append(costs, (floats.Dot(d.chances, d.totals)-d.totals[i])/d.reach)
			}
		}
		must(0, table.Step(played))
	}
	return costs
}

func (e *truth) worths() map[string]float64 {
	worths, offers := map[string]float64{}, map[string]float64{}
	for _, d := range e.decisions {
		for i, a := range d.legal {
			worths[e.spec.Actions[a]] += d.totals[i] - (floats.Sum(d.totals)-d.totals[i])/float64(len(d.legal)-1)
			offers[e.spec.Actions[a]] += d.reach
		}
	}
	for name := range worths {
		worths[name] /= offers[name]
	}
	return worths
}

// checkWorths fails unless each action's worth is the exact one, with an interval that reaches no further than given.
func checkWorths(t *testing.T, o Options, games int, reach float64) {
	exact, survey := newTruth(o, env.NoSeat).worths(), must(o.Survey(t.Context(), games))
	if len(survey.Actions) != len(exact) || survey.Missing != "" {
		t.Fatalf("the survey is %+v", survey)
	}
	for _, a := range survey.Actions {
		half := a.CI95[1] - *a.Worth
		t.Logf("%s: %+.4f ±%.4f in %d games, and exactly %+.4f", a.Name, *a.Worth, half, survey.Games, exact[a.Name])
		if math.Abs(*a.Worth-exact[a.Name]) > 1.5*half || half > reach { // three standard errors, as there are many
			t.Errorf("the worth of %s is off", a.Name)
		}
	}
}

// onlyDealer hides that a game can be listed.
type onlyDealer struct{ env.Dealer }

// falseBlunders returns the number of games of the reference against itself in which it is found to blunder.
func falseBlunders(t *testing.T, o Options, games int) (blundered int) {
	_, played := match(t, o, o.Reference, games)
	for i := range played {
		played[i].Seats = []bool{true, true}
	}
	for _, moves := range must(o.Moves(t.Context(), played, 200)).Games {
		for _, m := range moves {
			if m.Verdict.Mistake != nil && m.Verdict.Mistake.Blunder {
				blundered++
				break
			}
		}
	}
	return blundered
}

// realMistakes returns how many moves of a random player truly cost over 0.3, how many of them are found, and
// how many are called blunders. The truth is that of listed, and the verdicts are o's.
func realMistakes(t *testing.T, listed, o Options, games int) (costly, found, blunders int) {
	_, played := match(t, o, entrant("random", o.Game), games)
	truths := []*truth{newTruth(listed, 0), newTruth(listed, 1)}
	for i, moves := range must(o.Moves(t.Context(), played, 200)).Games {
		for _, m := range moves {
			if truths[m.Seat].costs(played[i])[m.Decision] <= 0.3 {
				continue
			}
			costly++
			if m.Verdict.Mistake != nil {
				found++
				if m.Verdict.Mistake.Blunder {
					blunders++
				}
			}
		}
	}
	return costly, found, blunders
}
