package policy

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
)

// Encoder turns views into a network's inputs. It is for the trainer; other programs need only a [Policy].
type Encoder struct {
	*nn.Encoder
	legal []env.Action
}

// Encode returns the input for a decision, which is good until the encoder is reset.
func (e *Encoder) Encode(v env.View) (nn.Input, error) {
	if e.legal = env.AppendLegal(e.legal[:0], v); len(e.legal) == 0 {
		return nn.Input{}, input.Errorf("the seat has no decision to make")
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
