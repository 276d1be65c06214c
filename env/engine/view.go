package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
)

// View is what the program has told of a seat. It is an [env.Lister].
type View struct {
	Seat    int          `json:"seat"`
	Actions []env.Action `json:"legal"`
	// The observation has Values at Indices, and 0 elsewhere.
	Indices []int32   `json:"indices"`
	Values  []float32 `json:"values"`

	origin
}

// origin is where a view has come from.
type origin struct {
	engine  *Engine
	text    *string
	table   *table // nil unless Look filled it
	orders  int    // of the table then
	decides bool   // the seat had to then
}

func (o *origin) source() *origin { return o }

// GameID tells a policy which game the view is of, since one type serves them all.
func (o *origin) GameID() string { return o.engine.ID }

func (o *origin) checkSeat(seat int) error {
	if seat < 0 || seat >= int(slices.Max(o.engine.Players.list)) {
		return fmt.Errorf("seat: there is no seat %d", seat)
	}
	return nil
}

// sourced is a [View] or a [JSONView].
type sourced interface{ source() *origin }

// show fills the view with a copy of an observation, which may be nil, and some actions.
func (v *View) show(seat int, o *observation, legal []env.Action) {
	v.Seat, v.Actions = seat, append(v.Actions[:0], legal...)
	v.Indices, v.Values = v.Indices[:0], v.Values[:0]
	if o != nil {
		v.Indices = append(v.Indices, o.indices...)
		v.Values = append(v.Values, o.values...)
	}
}

// Legal returns those of the legal actions that a mask holds.
func (v *View) Legal() env.Mask { return env.MaskOf(v.Actions...) }

// AppendLegal appends them all.
func (v *View) AppendLegal(dst []env.Action) []env.Action { return append(dst, v.Actions...) }

// Encode overwrites dst with the observation.
func (v *View) Encode(dst []float32) { observation{indices: v.Indices, values: v.Values}.encode(dst) }

// Validate checks the form of the view. Only the program knows which ones a table can give.
func (v *View) Validate() error {
	switch {
	case len(v.Values) != len(v.Indices):
		return errors.New("values: there must be one for each of the indices")
	case slices.ContainsFunc(v.Indices, func(i int32) bool { return i < 0 || int(i) >= v.engine.inputs }):
		return fmt.Errorf("indices: each must be from 0 to %d", v.engine.inputs-1)
	}
	if err := env.CheckLegal(v.Actions, len(v.engine.layout.Actions)); err != nil {
		return fmt.Errorf("legal: %w", err)
	}
	return v.checkSeat(v.Seat)
}

// String is the program's text, at a table from NewState. Without one it lists the inputs that are not 0.
func (v *View) String() string {
	if v.text != nil {
		return *v.text
	}
	if len(v.Actions)+len(v.Indices) == 0 {
		return ""
	}
	var text strings.Builder
	inputs := make([]float32, v.engine.inputs)
	v.Encode(inputs)
	for _, segment := range v.engine.layout.Segments {
		text.WriteString(segment.Name + ":")
		for i, x := range inputs[:segment.Size] {
			if x != 0 {
				fmt.Fprintf(&text, " [%d]=%g", i, x)
			}
		}
		text.WriteString("\n")
		inputs = inputs[segment.Size:]
	}
	return text.String()
}

// observation holds the inputs that are not 0.
type observation struct {
	indices []int32
	values  []float32
	json    []byte // in their place, if the program has no encoder
	known   bool   // whether it is of the table's present position
}

func (o observation) encode(dst []float32) {
	clear(dst)
	for j, i := range o.indices {
		dst[i] = o.values[j]
	}
}

func (o *observation) add(i int, x float64) {
	if x != 0 {
		o.indices, o.values = append(o.indices, int32(i)), append(o.values, float32(x))
	}
}

// readObservation overwrites dst with an answer's, in either of its forms.
func (b *group) readObservation(dst *observation, a *answer) error {
	if b.engine.sendsJSON {
		return dst.readJSON(a)
	}
	inputs := b.engine.inputs
	dst.indices, dst.values = dst.indices[:0], dst.values[:0]
	switch {
	case a.observation.given == a.indices.given:
		return errors.New(`it must have either the "observation" or the "indices" of its inputs that are not 0`)
	case a.observation.given && len(a.observation.all) != inputs:
		return fmt.Errorf(`"observation" has %d numbers, and the game is described with %d`, len(a.observation.all), inputs)
	case a.values.given && len(a.values.all) != len(a.indices.all):
		return fmt.Errorf(`it has %d "values" for %d "indices"`, len(a.values.all), len(a.indices.all))
	}
	for i, x := range a.observation.all {
		dst.add(i, x)
	}
	if err := checkIndices("indices", a.indices.all, inputs); err != nil {
		return err
	}
	if b.listed == nil {
		b.listed = make([]bool, inputs)
	}
	for j, index := range a.indices.all {
		i, x := int(index), 1.0
		if b.listed[i] {
			return fmt.Errorf(`"indices" has %d twice; give a count in "values"`, i)
		}
		b.listed[i] = true
		if a.values.given {
			x = a.values.all[j]
		}
		dst.add(i, x)
	}
	for _, index := range a.indices.all {
		b.listed[int(index)] = false
	}
	return nil
}
