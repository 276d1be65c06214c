package training

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"

	"github.com/trashgym/trashgym/internal/nn"
)

// origin is the tensors that a round starts from, flattened.
type origin struct{ weights, memory []float32 }

// change is what a replica made of a round.
type change struct {
	outcome
	// moves has how far each weight moved, as the upper half of a float32. That halves what is
	// sent, and the rounding is far below the noise.
	moves  []uint16
	memory []float32 // empty unless the plan remembers
}

// roundFrom overwrites dst with the change that a plan makes to an origin.
func (r *replica) roundFrom(ctx context.Context, dst *change, from origin, p plan) (err error) {
	nn.Unflatten(r.learner.weights(), from.weights)
	nn.Unflatten(r.learner.memory(), from.memory)
	if dst.outcome, err = r.learn(ctx, p); err != nil {
		return err
	}
	dst.moves, dst.memory = dst.moves[:0], dst.memory[:0]
	for i, x := range nn.Flatten(make([]float32, 0, len(from.weights)), r.learner.weights()) {
		dst.moves = append(dst.moves, uint16((math.Float32bits(x-from.weights[i])+1<<15)>>16))
	}
	if p.Remembers {
		dst.memory = nn.Flatten(dst.memory, r.learner.memory())
	}
	return nil
}

// encode returns the outcome as a line of JSON, and then the moves and the memory, little-endian.
func (c *change) encode() ([]byte, error) {
	data, err := json.Marshal(c.outcome)
	data = append(data, '\n')
	for _, move := range c.moves {
		data = binary.LittleEndian.AppendUint16(data, move)
	}
	return nn.AppendBytes(data, c.memory), err
}

// decode overwrites c with what a worker has made of a plan, if that can be so.
func (c *change) decode(data []byte, from origin, p plan) error {
	line, data, _ := bytes.Cut(data, []byte("\n"))
	size := 2 * len(from.weights)
	if p.Remembers {
		size += 4 * len(from.memory)
	}
	c.outcome = outcome{}
	if json.Unmarshal(line, &c.outcome) != nil || len(data) != size || !c.fits(p) {
		return errors.New("a replica's result is damaged, or is not for this round")
	}
	for c.moves = c.moves[:0]; len(c.moves) < len(from.weights); data = data[2:] {
		c.moves = append(c.moves, binary.LittleEndian.Uint16(data))
	}
	c.memory = nn.FromBytes(data)
	return nil
}

func (o *outcome) fits(p plan) bool {
	fits := len(o.Played) == len(p.Jobs) && o.Steps >= 0 && int64(o.Steps) <= p.Most
	for _, t := range o.Played {
		fits = fits && min(t.Steps, t.Finished, t.Cut) >= 0 && t.Games >= max(1, t.Finished+t.Cut)
	}
	return fits
}
