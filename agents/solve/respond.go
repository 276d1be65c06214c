package solve

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/trashgym/trashgym/internal/input"
)

// responder finds the most that one seat can expect against a fixed opponent.
//
// It never chooses at a single table, which would show it the secrets. It chooses for a belief:
// the tables that give one view, each with its chance given all the seat's views and moves so far.
// So it forgets nothing even where the view does, and is exact there too.
type responder struct {
	*Tree
	opponent profile
	seat     int
	known    map[string]float64 // the values of the beliefs met so far
}

// follow returns the value of a spread of tables, which it takes over. It plays the opponent's
// moves until the game ends or the seat decides.
func (r *responder) follow(ctx context.Context, tables []branch) (float64, error) {
	var total float64
	var own []branch
	for len(tables) > 0 {
		var next []branch
		for _, b := range r.merge(tables) {
			switch n := &r.nodes[b.node]; {
			case n.set == ended:
				total += b.chance * n.reward * float64(1-2*r.seat)
			case r.sets[n.set].seat == r.seat:
				own = append(own, b)
			default:
				for a, chance := range r.opponent[n.set] {
					next = appendScaled(next, n.moves[a], b.chance*chance)
				}
			}
		}
		tables = next
	}
	for own = r.merge(own); len(own) > 0; {
		var alike int
		var chance float64
		for ; alike < len(own) && r.nodes[own[alike].node].set == r.nodes[own[0].node].set; alike++ {
			chance += own[alike].chance
		}
		for i := range alike {
			own[i].chance /= chance
		}
		value, err := r.decide(ctx, own[:alike])
		if err != nil {
			return 0, err
		}
		total, own = total+chance*value, own[alike:]
	}
	return total, nil
}

// decide returns the value of the best action under a belief.
func (r *responder) decide(ctx context.Context, belief []branch) (float64, error) {
	// Two routes to one belief round differently, so beliefs are compared to about 1e-12.
	const precision = 1 << 40
	key := make([]byte, 0, 64)
	for _, b := range belief {
		key = binary.AppendUvarint(key, uint64(b.node))
		key = binary.AppendUvarint(key, uint64(math.Round(b.chance*precision)))
	}
	if value, ok := r.known[string(key)]; ok {
		return value, nil
	}
	if len(r.known) >= MaxNodes {
		return 0, input.Errorf("%s: %w: a seat can hold over %d beliefs about what is hidden", r.spec.ID, ErrTooBig, MaxNodes)
	}
	best := math.Inf(-1)
	for a := range r.nodes[belief[0].node].moves {
		var tables []branch
		for _, b := range belief {
			tables = appendScaled(tables, r.nodes[b.node].moves[a], b.chance)
		}
		value, err := r.follow(ctx, tables)
		if err != nil {
			return 0, err
		}
		best = max(best, value)
	}
	r.known[string(key)] = best
	return best, ctx.Err()
}

// appendScaled appends the branches that are possible, with their chances multiplied.
func appendScaled(dst, branches []branch, by float64) []branch {
	dst = slices.Grow(dst, len(branches))
	for _, b := range branches {
		if b.chance *= by; b.chance > 0 {
			dst = append(dst, b)
		}
	}
	return dst
}

// merge sorts tables by information set, and adds up the chances of those that repeat.
func (t *Tree) merge(tables []branch) []branch {
	slices.SortFunc(tables, func(a, b branch) int {
		return cmp.Or(t.nodes[a.node].set-t.nodes[b.node].set, a.node-b.node)
	})
	merged := tables[:0]
	for _, b := range tables {
		if last := len(merged) - 1; last >= 0 && merged[last].node == b.node {
			merged[last].chance += b.chance
		} else {
			merged = append(merged, b)
		}
	}
	return merged
}
