// Package solve measures exactly how far a strategy is from an equilibrium, in a two-player game
// that is small enough to list.
package solve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// MaxNodes is the most tables, unlike each other, that a game may have.
const MaxNodes = 500_000

const players = 2

// The errors of [New] wrap one of these when a game has no exact answer.
var (
	ErrNotEnumerable = errors.New("only a two-player zero-sum game that lists its outcomes can be solved exactly")
	ErrTooBig        = errors.New("too big to solve exactly")
)

// Tree is every table of a game, with like tables merged. It is immutable and safe to share.
type Tree struct {
	spec   env.Spec
	starts []branch
	nodes  []node // each comes after all that it leads to
	sets   []infoSet
}

// node is one table.
type node struct {
	set    int        // an index into Tree.sets, or ended
	reward float64    // of seat 0, at the end
	moves  [][]branch // where each of the set's actions leads
}

const ended = -1

// branch is a node and the chance of being there.
type branch struct {
	node   int
	chance float64
}

// infoSet stands for the tables at which a seat decides with the same view.
type infoSet struct {
	seat    int
	view    env.View
	actions []env.Action // the legal ones
}

// New lists the game. That is the slow part, so keep the Tree to measure many strategies.
func New(ctx context.Context, game env.Game) (*Tree, error) {
	spec := game.Spec()
	enumerable, ok := game.(env.Enumerable)
	if !ok || spec.Players != players || !spec.ZeroSum() {
		return nil, input.Errorf("%s: %w", spec.ID, ErrNotEnumerable)
	}
	b := builder{Tree: &Tree{spec: spec}, game: enumerable, view: game.NewView(), byKey: map[string]int{}}
	var err error
	if b.starts, err = b.branches(ctx, enumerable.Starts()); err == nil {
		err = b.group(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", spec.ID, err)
	}
	return b.Tree, nil
}

type builder struct {
	*Tree
	game   env.Enumerable
	view   env.View
	byKey  map[string]int
	states []env.State // by node
}

func (b *builder) branches(ctx context.Context, outcomes []env.Outcome) ([]branch, error) {
	branches, sum := make([]branch, 0, len(outcomes)), 0.0
	for _, o := range outcomes {
		if sum += o.Chance; o.Chance > 0 {
			n, err := b.add(ctx, o.State)
			if err != nil {
				return nil, err
			}
			branches = append(branches, branch{n, o.Chance})
		}
	}
	if !isOne(sum) {
		return nil, fmt.Errorf("the chances of a list of outcomes sum to %g, not 1", sum)
	}
	return branches, nil
}

// add returns the node of s, after adding all that can follow it.
func (b *builder) add(ctx context.Context, s env.State) (int, error) {
	const underWay = -1
	key := b.game.Key(s)
	switch n, known := b.byKey[key]; {
	case known && n == underWay:
		return 0, errors.New("a table has the key of one that led to it; play must never come round again")
	case known:
		return n, nil
	case len(b.byKey) == MaxNodes:
		return 0, input.Errorf("%w: under these rules it has over %d positions", ErrTooBig, MaxNodes)
	}
	b.byKey[key] = underWay
	n := node{set: ended}
	if s.Status() == env.Running {
		s.Look(b.view, s.Seat())
		legal := env.AppendLegal(nil, b.view)
		n.moves = make([][]branch, 0, len(legal))
		for _, a := range legal {
			branches, err := b.branches(ctx, b.game.Outcomes(s, a))
			if err != nil {
				return 0, err
			}
			n.moves = append(n.moves, branches)
		}
	} else {
		var result env.Result
		s.Result(&result)
		if err := result.Check(players); err != nil {
			return 0, err
		}
		n.reward = result.Rewards[0]
	}
	b.byKey[key] = len(b.nodes)
	b.nodes, b.states = append(b.nodes, n), append(b.states, s)
	return len(b.nodes) - 1, ctx.Err()
}

// group sorts the decisions into information sets, by seat and by the JSON of the view.
func (b *builder) group(ctx context.Context) error {
	byView := [players]map[string]int{{}, {}}
	for n, s := range b.states {
		if s.Status() != env.Running {
			continue
		}
		seat := s.Seat()
		s.Look(b.view, seat)
		text, err := json.Marshal(b.view)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		set, known := byView[seat][string(text)]
		if !known {
			set = len(b.sets)
			byView[seat][string(text)] = set
			b.sets = append(b.sets, infoSet{seat, b.view, env.AppendLegal(nil, b.view)})
			b.view = b.game.NewView()
		}
		b.nodes[n].set = set
	}
	return nil
}
