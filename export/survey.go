package export

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// A feature is something that a port can get wrong only where a case shows it: that an input is
// above 0, that it is below 0, that an action is legal, or that the position is at a certain table.
type feature int

// position is a decision, and the way to it.
type position struct {
	table    int
	deal     uint64
	actions  []env.Action
	features []feature
}

// survey plays at some tables of a game, and keeps a position for each feature that it meets.
type survey struct {
	tables  []surveyed
	chance  env.Rand
	actions int // of the game

	met         []int      // by feature: how often
	examples    []position // by feature
	seen, stale int        // positions in all, and since the last new feature

	now         position
	observation []float32
	legal       []env.Action
}

type surveyed struct {
	game  env.Game
	state env.State
	view  env.View
}

func newSurvey(games []env.Game, seed uint64) *survey {
	spec := games[0].Spec()
	features := 2*spec.ObservationSize() + len(spec.Actions) + len(games)
	s := &survey{
		actions: len(spec.Actions), observation: make([]float32, spec.ObservationSize()),
		met: make([]int, features), examples: make([]position, features),
	}
	s.chance.Seed(seed)
	for _, g := range games {
		s.tables = append(s.tables, surveyed{g, g.NewState(), g.NewView()})
	}
	return s
}

// coveringViews returns few views, and at most so many, that show what a survey of the tables meets.
// It reports whether they show all of that.
func coveringViews(ctx context.Context, tables []env.Game, seed uint64, most int) (views []env.View, complete bool, _ error) {
	const patience = 5000 // for each view, up to the usual number
	s := newSurvey(tables, seed)
	if err := s.explore(ctx, patience*min(most, UsualCases)); err != nil {
		return nil, false, err
	}
	positions, complete := s.cover(most)
	for _, p := range positions {
		t, err := s.reach(p)
		if err != nil {
			return nil, false, err
		}
		v := t.game.NewView()
		t.state.Look(v, t.state.Seat())
		views = append(views, v)
	}
	return views, complete, nil
}

// explore goes on until so many positions in a row have shown nothing new, or for ten times as many
// in all. Whole games alone would take millions of positions to meet the rarest features, which tend
// to lie near each other.
func (s *survey) explore(ctx context.Context, patience int) error {
	const detours, stepsBack, detourLength = 24, 24, 32
	for game := 0; s.stale < patience && s.seen < 10*patience || game < len(s.tables); game++ {
		start, err := s.deal(game % len(s.tables))
		if err == nil {
			err = s.playOn(ctx, start, math.MaxInt)
		}
		for i := 0; i < detours && err == nil; i++ {
			near := s.rareExample()
			near.actions = near.actions[:max(0, len(near.actions)-s.chance.IntN(stepsBack))]
			err = s.playOn(ctx, near, detourLength)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deal returns the start of a game that asks for a decision.
func (s *survey) deal(table int) (position, error) {
	state := s.tables[table].state
	for range mostDeals {
		seed := s.chance.Uint64()
		if state.Reset(seed); state.Status() == env.Running {
			return position{table: table, deal: seed}, nil
		}
	}
	return position{}, errNoDecision
}

// reach puts p's table in that position.
func (s *survey) reach(p position) (surveyed, error) {
	t := s.tables[p.table]
	t.state.Reset(p.deal)
	for _, a := range p.actions {
		if err := t.state.Step(a); err != nil {
			return t, err
		}
	}
	return t, nil
}

// playOn plays at random from p, and notes each decision.
// It favours other actions each time, since even play seldom hoards or spends all.
func (s *survey) playOn(ctx context.Context, p position, decisions int) error {
	taste := s.chance.Uint64()
	t, err := s.reach(p)
	s.now.table, s.now.deal, s.now.actions = p.table, p.deal, append(s.now.actions[:0], p.actions...)
	for ; err == nil && decisions > 0 && t.state.Status() == env.Running; decisions-- {
		t.state.Look(t.view, t.state.Seat())
		s.legal = env.AppendLegal(s.legal[:0], t.view)
		if err := env.CheckLegal(s.legal, s.actions); err != nil {
			return err
		}
		s.note()
		var choice env.Action
		var sum float64
		for _, a := range s.legal {
			weight := float64(int(1) << (env.Derive(taste, uint64(a)) % 12))
			if sum += weight; s.chance.Float64()*sum < weight {
				choice = a
			}
		}
		s.now.actions, err = append(s.now.actions, choice), t.state.Step(choice)
	}
	return cmp.Or(err, ctx.Err())
}

// note counts the features of s.now.
func (s *survey) note() {
	view, inputs := s.tables[s.now.table].view, len(s.observation)
	view.Encode(s.observation)
	features := s.now.features[:0]
	for i, x := range s.observation {
		if x > 0 {
			features = append(features, feature(i))
		} else if x < 0 {
			features = append(features, feature(inputs+i))
		}
	}
	for _, a := range s.legal {
		features = append(features, feature(2*inputs+int(a)))
	}
	features = append(features, feature(2*inputs+s.actions+s.now.table))
	s.now.features = features
	s.seen, s.stale = s.seen+1, s.stale+1
	for _, f := range features {
		if s.met[f]++; s.met[f] == 1 {
			s.stale = 0
		}
		if bits.OnesCount(uint(s.met[f])) == 1 { // a rare feature's example is renewed often
			s.examples[f] = position{s.now.table, s.now.deal, slices.Clone(s.now.actions), slices.Clone(features)}
		}
	}
}

// rareExample returns the example of the least met of some features drawn at random.
func (s *survey) rareExample() position {
	const draws = 64
	rarest := s.now.features[0]
	for range draws {
		if f := s.chance.IntN(len(s.met)); s.met[f] > 0 && s.met[f] < s.met[rarest] {
			rarest = feature(f)
		}
	}
	return s.examples[rarest]
}

// cover returns few positions, those that add most first, and whether they have every feature met
// among them. Where the actions may be too many to show them all, the other features come first.
func (s *survey) cover(most int) (chosen []position, complete bool) {
	others := 1
	if s.actions > env.MaxActions {
		others = s.actions
	}
	worth := slices.Repeat([]int{others}, len(s.met)) // by feature; 0 once it is shown
	for a := range s.actions {
		worth[2*len(s.observation)+a] = 1
	}
	adds := func(p position) (n int) {
		for _, f := range p.features {
			n += worth[f]
		}
		return n
	}
	for {
		best := slices.MaxFunc(s.examples, func(a, b position) int { return adds(a) - adds(b) })
		if complete := adds(best) == 0; complete || len(chosen) == most {
			return chosen, complete
		}
		for _, f := range best.features {
			worth[f] = 0
		}
		chosen = append(chosen, best)
	}
}
