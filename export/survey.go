package export

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/trashgym/trashgym/env"
)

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
	finder   *features
	chance   env.Rand
	actions  int // that no action of the game reaches
	patience int

	met         []int      // by feature: how often
	examples    []position // by feature
	seen, stale int        // positions in all, and since the last new feature

	walks    []walk // by the driver's table
	begun    int    // walks so far
	whole    int    // those of them that were whole games
	empty    []int  // by game: the deals that had no decision, until one had
	features []feature
	legal    []env.Action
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
func coveringPositions(
	ctx context.Context, games []env.Game, finder *features, seed uint64, most int,
) ([]position, bool, error) {
	count := finder.ofTable(len(games))
	s := &survey{
		games: games, finder: finder, actions: games[0].Spec().MostActions(),
		patience: patienceFor(games[0]) * min(most, UsualCases),
		met:      make([]int, count), examples: make([]position, count),
		empty: make([]int, len(games)), walks: make([]walk, sideBySide),
	}
	s.chance.Seed(seed)
	if err := env.NewDriver(games[0], sideBySide).Run(ctx, s); err != nil {
		return nil, false, err
	}
	positions, complete := s.cover(most)
	return positions, complete, nil
}

// patienceFor returns how many positions a survey looks through for each case, up to the usual number of those.
// A host's moves take a hundred times as long as a Go game's, and JSON is slow to write and to read.
func patienceFor(g env.Game) int {
	_, hosted := g.(env.Hosted)
	switch sendsJSON := g.Spec().SendsJSON(); {
	case hosted && sendsJSON:
		return 10
	case hosted || sendsJSON:
		return 100
	}
	return 5000
}

// Deal begins walks until so many positions in a row have shown nothing new, or for ten times as many
// in all. Whole games alone would take millions of positions to meet the rarest features, which tend
// to lie near each other, so most walks are detours.
func (s *survey) Deal(t *env.Table) error {
	const detours, stepsBack, detourLength = 24, 24, 32
	unseen := slices.Index(s.met[s.finder.ofTable(0):], 0) // a game that has not yet asked for a decision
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
	if err := s.note(t); err != nil {
		return err
	}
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
	if s.met[s.finder.ofTable(table)] == 0 {
		s.empty[table]++
	}
	if s.empty[table] == mostDeals {
		return errNoDecision
	}
	return nil
}

// note counts the features of a table's position.
func (s *survey) note(t *env.Table) (err error) {
	w := s.walks[t.Place]
	if s.features, err = s.finder.appendTo(s.features[:0], t.View, s.legal); err != nil {
		return err
	}
	s.features = append(s.features, s.finder.ofTable(w.table))
	s.seen++
	s.stale++
	var here position // made when a feature first needs it
	for _, f := range s.features {
		s.met[f]++
		if s.met[f] == 1 {
			s.stale = 0
		}
		if bits.OnesCount(uint(s.met[f])) > 1 { // a rare feature's example is renewed often
			continue
		}
		if here.features == nil {
			here = position{w.table, t.Seed, slices.Clone(t.Moves), slices.Clone(s.features)}
		}
		s.examples[f] = here
	}
	return nil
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
// among them. Where the rows of the head may be too many to show them all, the other features come first.
func (s *survey) cover(most int) (chosen []position, complete bool) {
	others := 1
	if s.finder.headRows > env.MaxActions {
		others = s.finder.headRows
	}
	worth := slices.Repeat([]int{others}, len(s.met)) // by feature; 0 once it is shown
	for row := range s.finder.headRows {
		worth[s.finder.ofHeadRow(row)] = 1
	}
	adds := func(p position) (n int) {
		for _, f := range p.features {
			n += worth[f]
		}
		return n
	}
	atMost := slices.Repeat([]int{math.MaxInt}, len(s.examples)) // what each added when last asked, which never rises
	for {
		best, gain := position{}, 0
		for i, p := range s.examples {
			if atMost[i] > gain {
				atMost[i] = adds(p)
			}
			if atMost[i] > gain {
				best, gain = p, atMost[i]
			}
		}
		if gain == 0 || len(chosen) == most {
			return chosen, gain == 0
		}
		for _, f := range best.features {
			worth[f] = 0
		}
		chosen = append(chosen, best)
	}
}
