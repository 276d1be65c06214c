package nn

import (
	"github.com/trashgym/trashgym/internal/simd"
)

// Input is one decision, as the network takes it.
type Input struct {
	Features simd.Sparse // the observation
	Outputs  []int32     // the rows of the head that are wanted: the legal actions, then the value
	Moves    *Moves      // nil where actions are numbered. Else Outputs has the rows of their facts
}

// Legal returns the legal actions, lowest first.
func (in *Input) Legal() []int32 {
	if in.Moves != nil {
		return counting()[:len(in.Moves.Ends)]
	}
	return in.Outputs[:len(in.Outputs)-1]
}

// Encoder turns decisions into inputs, which it stores side by side.
type Encoder struct {
	// The next decision: the caller fills these in, and calls Keep.
	Observation []float32
	Unseen      []float32 // if there is room for it, a second observation, whose features follow the first's
	Legal       []int32   // rising, and within the shape: the kernels trust them
	Moves       Moves     // in place of Legal, for KeepMoves

	Shape
	kernels *simd.Kernels
	dense   []float32 // both observations, padded

	pages []simd.Sparse
	next  int         // the first page that is not in use
	free  simd.Sparse // the rest of the one before it

	kept   []Moves
	places []int32 // by row of the head: its place in Legal, if it is there
}

// NewEncoder returns an encoder for networks of the given shape, with room for so many unseen inputs.
func NewEncoder(k *simd.Kernels, s Shape, unseen int) *Encoder {
	dense, n := simd.Floats(simd.Padded(s.Inputs+unseen)), s.Inputs
	return &Encoder{Observation: dense[:n:n], Unseen: dense[n : n+unseen], Shape: s, kernels: k, dense: dense}
}

// Reset frees the storage of all earlier inputs for reuse.
func (e *Encoder) Reset() { e.next, e.free, e.kept = 0, simd.Sparse{}, e.kept[:0] }

// Keep returns the input for the decision, which is good until the next Reset.
func (e *Encoder) Keep() Input {
	e.reserve(len(e.dense) + len(e.Legal) + 1)
	features := e.kernels.Compress(e.free, e.dense)
	index := append(append(e.free.Index[:features], e.Legal...), int32(e.Actions))
	in := Input{Features: simd.Sparse{Index: index[:features], Value: e.free.Value[:features]}, Outputs: index[features:]}
	e.free = simd.Sparse{Index: e.free.Index[len(index):], Value: e.free.Value[len(index):]}
	return in
}

func (e *Encoder) reserve(room int) {
	if len(e.free.Index) >= room {
		return
	}
	if e.next == len(e.pages) {
		e.pages = append(e.pages, simd.Sparse{})
	}
	if len(e.pages[e.next].Index) < room {
		size := max(room, 16*(len(e.dense)+1)+2*e.Actions) // so that little of a page is left unused
		e.pages[e.next] = simd.Sparse{Index: make([]int32, size), Value: make([]float32, size)}
	}
	e.free = e.pages[e.next]
	e.next++
}

// warm reads a number from each cache line of the inputs. Shuffled inputs lie all over
// memory, and these loads wait for it together, where the first layer would wait for each in turn.
func warm(inputs []Input) (sum float32) {
	for i := range inputs {
		f := inputs[i].Features
		sum += float32(inputs[i].Outputs[0])
		for j := 0; j < len(f.Index); j += simd.Pad {
			sum += float32(f.Index[j]) + f.Value[j]
		}
	}
	return sum
}
