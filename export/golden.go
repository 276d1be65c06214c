package export

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
)

// Case is an entry of golden.json: a view, and all that follows from it.
type Case struct {
	View          json.RawMessage `json:"view"`
	Observation   []float32       `json:"observation"`
	Mask          []bool          `json:"mask"`
	Probabilities []float64       `json:"probabilities"`
	Value         float64         `json:"value"`
}

// choosePositions returns those of the cases: first what shows every feature that the survey meets,
// and then ordinary ones from each table in turn.
func (e Export) choosePositions(ctx context.Context, s *survey) (positions []position, needed int, err error) {
	const patience = 5000 // for each case, up to the usual number
	cases := cmp.Or(e.Cases, UsualCases)
	if err := s.explore(ctx, patience*min(cases, UsualCases)); err != nil {
		return nil, 0, err
	}
	positions = s.cover()
	needed = len(positions)
	for i := needed; i < cases; i++ {
		p, err := s.anyPosition(ctx, i%len(e.Tables))
		if err != nil {
			return nil, 0, err
		}
		positions = append(positions, p)
	}
	return positions[:cmp.Or(e.Cases, len(positions))], needed, nil
}

// encodeGolden returns a JSON list with a case on each line.
func (e Export) encodeGolden(s *survey, positions []position) ([]byte, error) {
	text, separator := []byte("["), "\n"
	for _, p := range positions {
		t, err := s.reach(p)
		if err != nil {
			return nil, err
		}
		t.state.Look(t.view, t.state.Seat())
		line, err := encodeCase(e.Policy, t.game.Spec(), t.view)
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
