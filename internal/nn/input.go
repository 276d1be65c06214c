package nn

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/simd"
)

// Input is one decision, as the network takes it.
type Input struct {
	Features simd.Sparse // the observation
	Outputs  []int32     // the rows of the head that are wanted: the legal actions, then the value
}

// Legal returns the legal actions, lowest first.
func (in *Input) Legal() []int32 { return in.Outputs[:len(in.Outputs)-1] }

// Encoder turns views into inputs, which it stores side by side.
type Encoder struct {
	kernels *simd.Kernels
	actions int
	dense   []float32

	pages []simd.Sparse
	next  int         // the first page that is not in use
	free  simd.Sparse // the rest of the one before it
}

// NewEncoder returns an encoder for networks of the given shape.
func NewEncoder(k *simd.Kernels, s Shape) *Encoder {
	return &Encoder{kernels: k, actions: s.Actions, dense: simd.Floats(simd.Padded(s.Inputs))[:s.Inputs]}
}

// Reset frees the storage of all earlier inputs for reuse.
func (e *Encoder) Reset() { e.next, e.free = 0, simd.Sparse{} }

// Encode returns the input for v, which is good until the next Reset.
func (e *Encoder) Encode(v env.View) Input {
	v.Encode(e.dense)
	padded := e.dense[:cap(e.dense)]
	e.reserve(len(padded) + e.actions + 1)
	features := e.kernels.Compress(e.free, padded)
	index := e.free.Index[:features]
	for a := range v.Legal().All() {
		index = append(index, int32(a))
	}
	index = append(index, int32(e.actions))
	in := Input{simd.Sparse{Index: index[:features], Value: e.free.Value[:features]}, index[features:]}
	e.free = simd.Sparse{Index: e.free.Index[len(index):], Value: e.free.Value[len(index):]}
	return in
}

func (e *Encoder) reserve(room int) {
	const inputsPerPage = 16 // at the least
	if len(e.free.Index) >= room {
		return
	}
	if e.next == len(e.pages) {
		e.pages = append(e.pages, simd.Sparse{Index: make([]int32, inputsPerPage*room), Value: make([]float32, inputsPerPage*room)})
	}
	e.free = e.pages[e.next]
	e.next++
}
