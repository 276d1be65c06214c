package export

import (
	"context"
	"encoding/json"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Case is an entry of golden.json: a view, and all that follows from it.
type Case struct {
	View          json.RawMessage `json:"view"`
	Observation   []float32       `json:"observation"`
	Mask          []bool          `json:"mask"`
	Probabilities []float64       `json:"probabilities"`
	Value         float64         `json:"value"`
}

// encodeGolden returns a JSON list with a case on each line.
func (e Export) encodeGolden(ctx context.Context) ([]byte, error) {
	s := sampler{game: e.Game}
	s.chance.Seed(e.Seed)
	text, separator := []byte("["), "\n"
	for range e.Cases {
		v, err := s.next(ctx)
		if err != nil {
			return nil, err
		}
		line, err := encodeCase(e.Policy, e.Game.Spec(), v)
		if err != nil {
			return nil, err
		}
		text, separator = append(append(text, separator...), line...), ",\n"
	}
	return append(text, "\n]\n"...), nil
}

func encodeCase(p *policy.Policy, spec env.Spec, v env.View) (_ []byte, err error) {
	c := Case{
		Observation: make([]float32, spec.ObservationSize()),
		Mask:        make([]bool, len(spec.Actions)), Probabilities: make([]float64, len(spec.Actions)),
	}
	v.Encode(c.Observation)
	v.Legal().Bools(c.Mask)
	if c.Value, err = p.Evaluate(c.Probabilities, v); err != nil {
		return nil, err
	}
	if c.View, err = json.Marshal(v); err != nil {
		return nil, err
	}
	return json.Marshal(c)
}

// sampler takes one position from each of a series of random games. It prefers a position that
// offers an action which no earlier one did, so that rare decisions are among the cases too.
type sampler struct {
	game    env.Game
	chance  env.Rand
	offered env.Mask
}

func (s *sampler) next(ctx context.Context) (env.View, error) {
	const mostDeals = 10_000
	table := s.game.NewState()
	for range mostDeals {
		if table.Reset(s.chance.Uint64()); table.Status() == env.Running {
			return s.pick(ctx, table)
		}
	}
	return nil, input.Errorf("under these rules none of %d games asked for a decision", mostDeals)
}

func (s *sampler) pick(ctx context.Context, table env.State) (env.View, error) {
	view, picked := s.game.NewView(), s.game.NewView()
	for seen := 1; table.Status() == env.Running && ctx.Err() == nil; seen++ {
		table.Look(view, table.Seat())
		legal, before := view.Legal(), s.offered
		for a := range legal.All() {
			s.offered = s.offered.With(a)
		}
		if s.offered != before {
			return view, nil
		}
		if s.chance.IntN(seen) == 0 { // which leaves every position as likely
			view, picked = picked, view
		}
		if err := table.Step(legal.Nth(s.chance.IntN(legal.Count()))); err != nil {
			return nil, err
		}
	}
	return picked, ctx.Err()
}
