package export

import (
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
// It is an [env.Script].
type survey struct {
	games    []env.Game
	chance   env.Rand
	actions  int // of the game
	patience int

	met         []int      // by feature: how often
	examples    []position // by feature
	seen, stale int        // positions in all, and since the last new feature

	walks       []walk // by the driver's table
	begun       int    // walks so far
	whole       int    // those of them that were whole games
	empty       []int  // by game: the deals that had no decision, until one had
	features    []feature
	observation []float32
	legal       []env.Action
}

// walk is a whole game of random play, or a detour from a position that was met before.
type walk struct {
	table int
	taste uint64 // which actions it favours, since even play seldom hoards or spends all
	left  int    // decisions
}

// So many walks go on side by side in a hosted game. In any other, each ends before the next begins.
const sideBySide = 64

// coveringPositions returns few positions, and at most so many, that show what a survey of the tables meets.
// It reports whether they show all of that.
func coveringPositions(ctx context.Context, games []env.Game, seed uint64, most int) ([]position, bool, error) {
	patience := 5000 // for each view, up to the usual number
	if _, hosted := games[0].(env.Hosted); hosted {
		patience = 100 // as its moves take a hundred times as long
	}
	spec := games[0].Spec()
	features := 2*spec.ObservationSize() + len(spec.Actions) + len(games)
	s := &survey{
		games: games, actions: len(spec.Actions), patience: patience * min(most, UsualCases),
		met: make([]int, features), examples: make([]position, features),
		empty: make([]int, len(games)), walks: make([]walk, sideBySide), observation: make([]float32, spec.ObservationSize()),
	}
	s.chance.Seed(seed)
	if err := env.NewDriver(games[0], sideBySide).Run(ctx, s); err != nil {
		return nil, false, err
	}
	positions, complete := s.cover(most)
	return positions, complete, nil
}

// Deal begins walks until so many positions in a row have shown nothing new, or for ten times as many
// in all. Whole games alone would take millions of positions to meet the rarest features, which tend
// to lie near each other, so most walks are detours.
func (s *survey) Deal(t *env.Table) error {
	const detours, stepsBack, detourLength = 24, 24, 32
	unseen := slices.Index(s.met[len(s.met)-len(s.games):], 0) // a game that has not yet asked for a decision
	if (s.stale >= s.patience || s.seen >= 10*s.patience) && unseen < 0 {
		return nil
	}
	start, length := position{table: s.whole % len(s.games), deal: s.chance.Uint64()}, math.MaxInt
	switch {
	case unseen >= 0:
		start.table = unseen
	case s.begun%(1+detours) == 0:
		s.whole++
	default:
		start, length = s.rareExample(), detourLength
		start.actions = start.actions[:max(0, len(start.actions)-s.chance.IntN(stepsBack))]
	}
	s.begun++
	s.walks[t.Place] = walk{start.table, s.chance.Uint64(), length}
	t.SetGame(s.games[start.table])
	t.Reset(start.deal, start.actions...)
	return nil
}

// Decide notes the position, and plays on at random.
func (s *survey) Decide(_ context.Context, t *env.Table) error {
	w := &s.walks[t.Place]
	if w.left == 0 {
		t.Leave()
		return nil
	}
	w.left--
	s.legal = env.AppendLegal(s.legal[:0], t.View)
	if err := env.CheckLegal(s.legal, s.actions); err != nil {
		return err
	}
	s.note(t)
	var choice env.Action
	var sum float64
	for _, a := range s.legal {
		weight := float64(int(1) << (env.Derive(w.taste, uint64(a)) % 12))
		sum += weight
		if s.chance.Float64()*sum < weight {
			choice = a
		}
	}
	return t.Step(choice)
}

// End refuses rules that never ask for a decision.
func (s *survey) End(t *env.Table) error {
	table := s.walks[t.Place].table
	if s.met[len(s.met)-len(s.games)+table] == 0 {
		s.empty[table]++
	}
	if s.empty[table] == mostDeals {
		return errNoDecision
	}
	return nil
}

// note counts the features of a table's position.
func (s *survey) note(t *env.Table) {
	w, inputs := s.walks[t.Place], len(s.observation)
	t.View.Encode(s.observation)
	s.features = s.features[:0]
	for i, x := range s.observation {
		if x > 0 {
			s.features = append(s.features, feature(i))
		} else if x < 0 {
			s.features = append(s.features, feature(inputs+i))
		}
	}
	for _, a := range s.legal {
		s.features = append(s.features, feature(2*inputs+int(a)))
	}
	s.features = append(s.features, feature(2*inputs+s.actions+w.table))
	s.seen++
	s.stale++
	for _, f := range s.features {
		s.met[f]++
		if s.met[f] == 1 {
			s.stale = 0
		}
		if bits.OnesCount(uint(s.met[f])) == 1 { // a rare feature's example is renewed often
			s.examples[f] = position{w.table, t.Seed, slices.Clone(t.Moves), slices.Clone(s.features)}
		}
	}
}

// rareExample returns the example of the least met of some features drawn at random.
func (s *survey) rareExample() position {
	const draws = 64
	rarest := s.features[0]
	for range draws {
		f := s.chance.IntN(len(s.met))
		if s.met[f] > 0 && s.met[f] < s.met[rarest] {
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
