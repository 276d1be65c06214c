package rollout

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/simd"
)

// wireVersion is the first byte of an encoded result. Then come its margin, its three counts of
// games, its number of steps, their number of indexes in all, and for each step:
//
//	its six floats, its choice, its numbers of features and of legal actions
//	for each feature, twice the gap since the last, plus 1 if its value follows; otherwise that is 1
//	for each legal action, the gap since the last
//
// Whole numbers are varints and floats are little-endian, so a feature mostly takes one byte.
const wireVersion = 3

// pageVersion lacks the last of the floats. A run that imitates files stores a checksum of such bytes,
// so they must not change.
const pageVersion = 2

func floatsOf(s *Sample, version byte) []*float32 {
	all := []*float32{&s.Probability, &s.LogProbability, &s.Value, &s.Advantage, &s.Return, &s.Reward}
	if version == pageVersion {
		return all[:len(all)-1]
	}
	return all
}

// sent returns the features that cross the wire. The policy's are the first of all.
func (s *Sample) sent() simd.Sparse {
	if len(s.All.Index) > 0 {
		return s.All
	}
	return s.Features
}

// Encode returns the result as bytes for a [Decoder].
func (r *Result) Encode() []byte { return r.encode(wireVersion) }

// EncodePage is Encode for decisions from a file. It leaves out [Sample.Reward], which is their Return.
func (r *Result) EncodePage() []byte { return r.encode(pageVersion) }

func (r *Result) encode(version byte) []byte {
	indexes := 0
	for i := range r.Samples {
		indexes += len(r.Samples[i].sent().Index) + len(r.Samples[i].Outputs)
	}
	b := append(make([]byte, 0, 2*indexes+36*len(r.Samples)), version)
	b = binary.LittleEndian.AppendUint64(b, math.Float64bits(r.Margin))
	b = appendCounts(b, r.Finished, r.Truncated, r.Cut, len(r.Samples), indexes)
	for i := range r.Samples {
		s := &r.Samples[i]
		for _, x := range floatsOf(s, version) {
			b = appendFloat(b, *x)
		}
		features := s.sent()
		b = appendCounts(b, int(s.Choice), len(features.Index), len(s.Legal()))
		next := int32(0)
		for j, index := range features.Index {
			if gap, x := 2*uint64(index-next), features.Value[j]; x == 1 {
				b = binary.AppendUvarint(b, gap)
			} else {
				b = appendFloat(binary.AppendUvarint(b, gap+1), x)
			}
			next = index + 1
		}
		next = 0
		for _, action := range s.Legal() {
			b, next = appendCounts(b, int(action-next)), action+1
		}
	}
	return b
}

func appendCounts(b []byte, counts ...int) []byte {
	for _, n := range counts {
		b = binary.AppendUvarint(b, uint64(n))
	}
	return b
}

func appendFloat(b []byte, x float32) []byte {
	return binary.LittleEndian.AppendUint32(b, math.Float32bits(x))
}

// Decoder reads results that come from outside, and holds the inputs of the latest.
type Decoder struct {
	store simd.Sparse
}

// Decode overwrites dst. The kernels trust the indexes in a step, so it makes sure of every one:
// features and actions rise, and are within the shape.
func (d *Decoder) Decode(dst *Result, data []byte, shape nn.Shape, seesAll bool) error {
	sent := shape
	if seesAll {
		sent.Inputs *= 2
	}
	const header, shortestStep = 9, 24
	if len(data) < header || data[0] != wireVersion && data[0] != pageVersion {
		return fmt.Errorf("a rollout's result is not of format version %d", wireVersion)
	}
	dst.Margin = math.Float64frombits(binary.LittleEndian.Uint64(data[1:]))
	r := reader{data: data, at: header}
	dst.Finished, dst.Truncated, dst.Cut = r.below(math.MaxInt32), r.below(math.MaxInt32), r.below(math.MaxInt32)
	steps, indexes := r.below(len(data)/shortestStep+1), r.below(len(data))
	d.store = simd.Sparse{Index: slices.Grow(d.store.Index[:0], indexes)[:indexes], Value: slices.Grow(d.store.Value[:0], indexes)[:indexes]}
	dst.Samples = slices.Grow(dst.Samples[:0], steps)[:steps]
	free := d.store
	for i := 0; i < steps && !r.faulty; i++ {
		s := &dst.Samples[i]
		used := r.step(s, free, sent)
		if seesAll {
			s.All, s.Features = s.Features, s.Features.Below(shape.Inputs)
		}
		free = simd.Sparse{Index: free.Index[used:], Value: free.Value[used:]}
	}
	switch {
	case r.faulty || r.at != len(data) || len(free.Index) > 0:
		dst.Samples = dst.Samples[:0]
		return errors.New("a rollout's result is damaged, or is not for this network")
	case r.infinite || math.IsNaN(dst.Margin) || math.IsInf(dst.Margin, 0):
		return nn.ErrNotFinite
	}
	return nil
}

// reader gives 0 for what it cannot read, and remembers that.
type reader struct {
	data             []byte
	at               int
	faulty, infinite bool
}

// step reads s, with its input at the start of free, and returns how much of that it used.
func (r *reader) step(s *Sample, free simd.Sparse, shape nn.Shape) (used int) {
	*s = Sample{}
	for _, x := range floatsOf(s, r.data[0]) {
		*x = r.float()
	}
	choice, features, legal := r.below(shape.Actions), r.below(shape.Inputs+1), r.below(shape.Actions+1)
	if used = features + legal + 1; choice >= legal || used > len(free.Index) || s.Probability <= 0 || s.Probability > 1 {
		r.faulty = true
		return 0
	}
	s.Choice, s.Outputs = int32(choice), free.Index[features:used]
	s.Features = simd.Sparse{Index: free.Index[:features], Value: free.Value[:features]}
	next := 0
	for j := range features {
		code := r.below(2 * (shape.Inputs - next))
		next += code/2 + 1
		if s.Features.Index[j], s.Features.Value[j] = int32(next-1), 1; code%2 == 1 {
			s.Features.Value[j] = r.float()
		}
	}
	next = 0
	for j := range legal {
		next += r.below(shape.Actions-next) + 1
		s.Outputs[j] = int32(next - 1)
	}
	s.Outputs[legal] = int32(shape.Actions)
	return used
}

// below reads a whole number that must be under the limit.
func (r *reader) below(limit int) int {
	n, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 || limit <= 0 || n >= uint64(limit) {
		r.faulty = true
		return 0
	}
	r.at += size
	return int(n)
}

func (r *reader) float() float32 {
	const exponent = 0x7f800000
	if len(r.data)-r.at < 4 {
		r.faulty = true
		return 0
	}
	bits := binary.LittleEndian.Uint32(r.data[r.at:])
	r.at, r.infinite = r.at+4, r.infinite || bits&exponent == exponent
	return math.Float32frombits(bits)
}
