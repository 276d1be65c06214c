// Package obs holds what the games share in writing an observation.
package obs

import (
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// Segment describes the inputs from start up to end, which come from these fields of the view.
func Segment(name string, start, end int, encoding string, fields ...string) env.Segment {
	return env.Segment{Name: name, Size: end - start, Fields: fields, Encoding: encoding}
}

var flags = [2]float32{0, 1}

// Flag returns the input 1 for true and 0 for false, without a branch.
func Flag(on bool) float32 { return flags[packed.Bit(on)] }
