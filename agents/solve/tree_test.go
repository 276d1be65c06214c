package solve

import "testing"

var Normalise = normalise

// Size counts the parts of a Tree.
type Size struct{ Views, Decisions, Endings int }

// Size returns the number of distinct views at decisions, and of running and ended tables.
func (t *Tree) Size() Size {
	size := Size{Views: len(t.sets)}
	for _, n := range t.nodes {
		if n.set == ended {
			size.Endings++
		} else {
			size.Decisions++
		}
	}
	return size
}

// Seat 0 sees a coin and waits, then must name it with a view that no longer shows it.
// Remembering wins every time; choosing by the view alone would win half.
func TestResponderRemembersWhatTheViewForgets(t *testing.T) {
	to := func(n int) []branch { return []branch{{n, 1}} }
	tree := &Tree{
		starts: []branch{{4, 0.5}, {5, 0.5}},
		sets:   make([]infoSet, 3),
		nodes: []node{
			{set: ended, reward: 1},
			{set: ended, reward: -1},
			{set: 0, moves: [][]branch{to(0), to(1)}},
			{set: 0, moves: [][]branch{to(1), to(0)}},
			{set: 1, moves: [][]branch{to(2)}},
			{set: 2, moves: [][]branch{to(3)}},
		},
	}
	r, err := tree.report(t.Context(), profile{{1, 0}, {1}, {1}})
	if err != nil || r.Value != 0 || r.BestResponse[0] != 1 {
		t.Errorf("%+v, %v", r, err)
	}
}
