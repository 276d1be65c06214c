package solve

import (
	"slices"

	"github.com/trashgym/trashgym/env"
)

// Mix is how a seat plays in one view.
type Mix struct {
	View    env.View
	Actions []env.Action // the legal ones
	Chances []float64    // of each
}

// CFRPlus runs CFR+ (Tammelin, 2014), and returns its average strategy. That nears an equilibrium if the
// game's views forget nothing. It shares no reasoning with the best response, so each checks the other.
func (t *Tree) CFRPlus(iterations int) []Mix {
	regrets, current, average := t.zeros(), t.zeros(), t.zeros()
	for _, chances := range current {
		normalise(chances)
	}
	for iteration := range iterations {
		for seat := range players {
			t.accumulate(regrets, average, current, seat, float64(iteration+1))
			for set, regret := range regrets {
				for a := range regret {
					regret[a] = max(regret[a], 0)
				}
				copy(current[set], regret)
				normalise(current[set])
			}
		}
	}
	mixes := make([]Mix, len(t.sets))
	for i, set := range t.sets {
		normalise(average[i])
		mixes[i] = Mix{set.view, set.actions, average[i]}
	}
	return mixes
}

func (t *Tree) zeros() profile {
	p := make(profile, len(t.sets))
	for i, set := range t.sets {
		p[i] = make([]float64, len(set.actions))
	}
	return p
}

// accumulate adds to one seat's regrets and, with a weight, to its average strategy.
func (t *Tree) accumulate(regrets, average, current profile, seat int, weight float64) {
	// A node's chance of being reached is split into the seat's own part and the rest.
	values, own, rest := t.values(current), make([]float64, len(t.nodes)), make([]float64, len(t.nodes))
	for _, b := range t.starts {
		own[b.node] = 1
		rest[b.node] += b.chance
	}
	for i, n := range slices.Backward(t.nodes) {
		for a, branches := range n.moves {
			ownNext, restNext := own[i], rest[i]
			if chance := current[n.set][a]; t.sets[n.set].seat == seat {
				ownNext *= chance
				average[n.set][a] += weight * ownNext
				regrets[n.set][a] += rest[i] * (expect(branches, values) - values[i]) * float64(1-2*seat)
			} else {
				restNext *= chance
			}
			for _, b := range branches {
				own[b.node] = ownNext
				rest[b.node] += restNext * b.chance
			}
		}
	}
}
