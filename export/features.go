package export

import (
	"slices"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/simd"
)

// A feature is something that a port can get wrong only where a case shows it: that an input is above 0,
// that it is below 0, that a row of the head counts, or that the position is at a certain table. They are
// numbered in that order. A row of the head is a legal action, or a fact of a move.
type feature int

// features finds those of a decision.
type features struct {
	inputs, headRows int
	observation      []float32
	reader           *facts.Reader // nil if the game has an encoder
	rows             simd.Sparse
}

func newFeatures(m *policy.Model) *features {
	f := &features{inputs: m.Net.Inputs, headRows: m.Net.Actions, observation: make([]float32, m.Net.Inputs)}
	if m.Facts != nil {
		f.reader = facts.NewReader(m.Facts)
	}
	return f
}

func (f *features) ofHeadRow(row int) feature { return feature(2*f.inputs + row) }
func (f *features) ofTable(table int) feature { return f.ofHeadRow(f.headRows + table) }

// appendTo appends the features of a view with its legal actions, each once.
func (f *features) appendTo(dst []feature, v env.View, legal []env.Action) ([]feature, error) {
	if f.reader != nil {
		return f.appendFacts(dst, v.(env.MoveLister))
	}
	v.Encode(f.observation)
	for i, x := range f.observation {
		if x > 0 {
			dst = append(dst, feature(i))
		} else if x < 0 {
			dst = append(dst, feature(f.inputs+i))
		}
	}
	for _, a := range legal {
		dst = append(dst, f.ofHeadRow(int(a)))
	}
	return dst, nil
}

func (f *features) appendFacts(dst []feature, v env.MoveLister) (_ []feature, err error) {
	f.reader.Forget()
	f.rows = simd.Sparse{Index: f.rows.Index[:0], Value: f.rows.Value[:0]}
	if f.rows, err = f.reader.AppendView(f.rows, v); err != nil {
		return nil, err
	}
	for _, row := range f.rows.Index {
		dst = append(dst, feature(row))
	}
	ofView := len(f.rows.Index)
	for _, move := range v.ListMoves() {
		if f.rows, err = f.reader.AppendMove(f.rows, move); err != nil {
			return nil, err
		}
	}
	ofMoves := f.rows.Index[ofView:]
	slices.Sort(ofMoves)
	for _, row := range slices.Compact(ofMoves) {
		dst = append(dst, f.ofHeadRow(int(row)))
	}
	return dst, nil
}
