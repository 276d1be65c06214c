package price

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trashgym/trashgym/env"
)

// Action is how one action fares when the reference plays itself.
type Action struct {
	Name    string `json:"name"`
	Offered int    `json:"offered"` // decisions at which it was legal
	Chosen  int    `json:"chosen"`
	// Worth is its price less the mean of the other legal actions', where it is offered.
	// It is nil without prices, or if too few games have offered the action.
	Worth *float64    `json:"worth"`
	CI95  *[2]float64 `json:"ci95"`
}

// surveyTask plays some games, and prices the actions at their decisions.
type surveyTask struct {
	Seed  uint64 `json:"seed,string"`
	Games int    `json:"games"`
}

// survey has an entry for each action that was offered.
type survey map[env.Action]tally

type tally struct {
	Offered, Chosen int
	Worth           ratio // with a sample for each game, since its decisions are alike
}

func (s survey) add(a env.Action, t tally) {
	sum := s[a]
	sum.Offered, sum.Chosen = sum.Offered+t.Offered, sum.Chosen+t.Chosen
	sum.Worth.merge(t.Worth)
	s[a] = sum
}

// Survey returns the actions that were offered in so many games: by their worth, or else by how often they were taken.
func (o Options) Survey(ctx context.Context, games int, points bool) ([]Action, error) {
	const gamesInATask, fewestGames = 16, 30
	var tasks []surveyTask
	for first := 0; first < games; first += gamesInATask {
		tasks = append(tasks, surveyTask{env.Derive(o.Seed, uint64(first)), min(gamesInATask, games-first)})
	}
	parts, err := doAll[survey](ctx, o, points, tasks)
	if err != nil {
		return nil, err
	}
	all := survey{}
	for _, part := range parts {
		for a, t := range part {
			all.add(a, t)
		}
	}
	actions := []Action{}
	for a, name := range o.Game.Spec().Actions {
		if t := all[env.Action(a)]; t.Offered > 0 {
			action := Action{Name: name, Offered: t.Offered, Chosen: t.Chosen}
			if worth := t.Worth.estimate(); t.Worth.Samples >= fewestGames {
				worth.Variance += 1 / (t.Worth.Samples * t.Worth.Samples) // as if one of them had been off by a whole win
				action.Worth, action.CI95 = &worth.Mean, new(worth.CI95())
			}
			actions = append(actions, action)
		}
	}
	worth := func(a Action) float64 { return *cmp.Or(a.Worth, new(math.Inf(-1))) }
	slices.SortStableFunc(actions, func(a, b Action) int {
		return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(b.Chosen*a.Offered, a.Chosen*b.Offered))
	})
	return actions, nil
}

func (surveyTask) kind() string { return "survey" }

func (t surveyTask) do(ctx context.Context, p *player) (survey, error) {
	if t.Games > 1024 {
		return nil, errors.New("a survey's job has too many games")
	}
	s := survey{}
	for game := range uint64(max(0, t.Games)) {
		seed := env.Derive(t.Seed, game)
		views, err := p.playGame(ctx, seed, s)
		if err == nil && Missing(p.game) == "" {
			err = p.priceActions(ctx, views, seed, s)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// playGame counts what is offered and chosen in a game, and returns its decisions.
func (p *player) playGame(ctx context.Context, seed uint64, s survey) (views []env.View, _ error) {
	table, rngs := p.game.NewState(), []*rand.Rand{newRand(env.Derive(seed, 0))}
	for table.Reset(seed); table.Seat() != env.NoSeat; {
		v := look(p.game, table)
		chosen, err := p.decide(ctx, []env.View{v}, rngs)
		if err != nil {
			return nil, err
		}
		for _, a := range env.AppendLegal(nil, v) {
			s.add(a, tally{Offered: 1})
		}
		s.add(chosen[0], tally{Chosen: 1})
		if views = append(views, v); table.Step(chosen[0]) != nil {
			return nil, p.reference.Blame(env.ErrIllegal)
		}
	}
	return views, nil
}

// priceActions tries the legal actions of a game's decisions, in one world for each: many decisions tell
// more than many worlds. A long game gives only some, which then count for the rest.
func (p *player) priceActions(ctx context.Context, views []env.View, seed uint64, s survey) error {
	const mostDecisions = 48
	weight := max(1, float64(len(views))/mostDecisions)
	newRand(env.Derive(seed, 1)).Shuffle(len(views), func(i, j int) { views[i], views[j] = views[j], views[i] })
	var trials []trial
	var sizes []int // of each decision's trials
	var weights []float64
	for i, v := range views[:min(len(views), mostDecisions)] {
		world, legal := env.Derive(seed, 2, uint64(i)), env.AppendLegal(nil, v)
		tried := someOf(legal, world)
		for _, a := range tried {
			trials = append(trials, trial{v, a, world})
		}
		sizes, weights = append(sizes, len(tried)), append(weights, weight*float64(len(legal))/float64(len(tried)))
	}
	scores, err := p.playOut(ctx, trials)
	if err != nil {
		return err
	}
	totals, cases := map[env.Action]float64{}, map[env.Action]float64{}
	for i, n := range sizes {
		sum := floats.Sum(scores[:n])
		for j, score := range scores[:n] {
			totals[trials[j].action] += weights[i] * (score - (sum-score)/float64(max(1, n-1)))
			cases[trials[j].action] += weights[i]
		}
		trials, scores = trials[n:], scores[n:]
	}
	for a, total := range totals {
		var t tally
		t.Worth.add(total, cases[a])
		s.add(a, t)
	}
	return nil
}
