package policy

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// Encoder turns views into a network's inputs. It is for the trainer; other programs need only a [Policy].
type Encoder struct {
	*nn.Encoder
	Facts *facts.Reader // nil if the game has an encoder of its own

	legal []env.Action
	rows  simd.Sparse
}

var errNoDecision = input.Errorf("the seat has no decision to make")

// Encode returns the input for a decision, which is good until the encoder is reset.
func (e *Encoder) Encode(v env.View) (nn.Input, error) {
	if e.Facts != nil {
		return e.encodeFacts(v.(env.MoveLister))
	}
	e.legal = env.AppendLegal(e.legal[:0], v)
	if len(e.legal) == 0 {
		return nn.Input{}, errNoDecision
	}
	if err := env.CheckLegal(e.legal, e.Actions); err != nil {
		return nn.Input{}, err
	}
	e.Legal = e.Legal[:0]
	for _, a := range e.legal {
		e.Legal = append(e.Legal, int32(a))
	}
	v.Encode(e.Observation)
	return e.Keep(), nil
}

// Observe overwrites dst with the observation in any seat's view.
func (e *Encoder) Observe(dst []float32, v env.View) (err error) {
	if e.Facts == nil {
		v.Encode(dst)
		return nil
	}
	e.rows, err = e.Facts.AppendView(emptied(e.rows), v)
	clear(dst)
	for j, row := range e.rows.Index {
		dst[row] = e.rows.Value[j]
	}
	return err
}

func (e *Encoder) encodeFacts(v env.MoveLister) (_ nn.Input, err error) {
	moves := v.ListMoves()
	if len(moves) == 0 {
		return nn.Input{}, errNoDecision
	}
	if len(moves) > nn.MaxMoves {
		return nn.Input{}, input.Errorf("a view lists %d moves; the limit is %d, so split a move into stages", len(moves), nn.MaxMoves)
	}
	m := &e.Moves
	m.Facts, m.Ends = emptied(m.Facts), m.Ends[:0]
	for _, move := range moves {
		if m.Facts, err = e.Facts.AppendMove(m.Facts, move); err != nil {
			return nn.Input{}, err
		}
		m.Ends = append(m.Ends, int32(len(m.Facts.Index)))
	}
	if err := e.Observe(e.Observation, v); err != nil {
		return nn.Input{}, err
	}
	return e.KeepMoves(), nil
}

func emptied(s simd.Sparse) simd.Sparse { return simd.Sparse{Index: s.Index[:0], Value: s.Value[:0]} }
