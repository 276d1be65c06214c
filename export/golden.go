package export

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/bridge"
)

// The numbers of cases that golden.json has unless it needs more, and that may be asked for.
const (
	UsualCases = 100
	MaxCases   = 10_000
)

// How many inputs, mask entries and probabilities golden.json holds at most: unless cases are asked
// for, and if they are. Each takes about four bytes.
const (
	usualNumbers = 2 << 20
	mostNumbers  = 64 << 20
)

func casesWithin(numbers int, spec env.Spec) int {
	return max(1, numbers/(spec.ObservationSize()+2*len(spec.Actions)))
}

// Case is an entry of golden.json: a view, and all that follows from it.
type Case struct {
	View          json.RawMessage `json:"view"`
	Observation   []float32       `json:"observation"`
	Mask          []bool          `json:"mask"`
	Probabilities []float64       `json:"probabilities"`
	Value         float64         `json:"value"`
}

// chooseCases returns first what shows the features that a survey meets, and then ordinary positions
// from each table in turn.
func (e Export) chooseCases(ctx context.Context) (cases []Case, complete bool, err error) {
	most := cmp.Or(e.Cases, casesWithin(usualNumbers, e.Tables[0].Spec()))
	positions, complete, err := coveringPositions(ctx, e.Tables, e.Seed, most)
	if err != nil {
		return nil, false, err
	}
	missing := max(0, cmp.Or(e.Cases, min(most, UsualCases))-len(positions))
	more, err := anyPositions(ctx, e.Tables, e.Seed, missing)
	if err != nil {
		return nil, false, err
	}
	views, err := viewsAt(ctx, e.Tables, append(positions, more...))
	if err != nil {
		return nil, false, err
	}
	cases = make([]Case, len(views))
	for i, v := range views {
		if cases[i], err = e.newCase(v); err != nil {
			return nil, false, err
		}
	}
	return cases, complete, nil
}

func (e Export) newCase(v env.View) (c Case, err error) {
	spec := e.Tables[0].Spec()
	c.Probabilities = make([]float64, len(spec.Actions))
	if c.Value, err = e.Policy.Evaluate(c.Probabilities, v); err != nil {
		return c, err
	}
	c.Observation, c.Mask = bridge.Inputs(spec, v)
	c.View, err = json.Marshal(v)
	return c, err
}

// encodeGolden returns a JSON list with a case on each line.
func encodeGolden(cases []Case) ([]byte, error) {
	text, separator := []byte("["), "\n"
	for _, c := range cases {
		line, err := json.Marshal(c)
		if err != nil {
			return nil, err
		}
		text, separator = append(append(text, separator...), line...), ",\n"
	}
	return append(text, "\n]\n"...), nil
}

// tolerance is how far a correct port's outputs may be from the golden ones. Runtimes add up an output
// in different orders. A temperature below 1 magnifies the difference, and so do values in many points.
func tolerance(info policy.Info, cases []Case) float64 {
	const rounding, smallValue = 1e-5, 8
	scale := 1.0
	if sharpened := float64(info.PublishedTemperature); sharpened > 0 {
		scale = max(1, math.Round(0.3/sharpened)) // its logits are that much larger than most
	}
	if info.Temperature > 0 && info.Temperature < 1 {
		scale /= info.Temperature
	}
	if info.Slack > 0 {
		scale = max(scale, math.Ceil(3/info.Slack)) // the steepest that a probability changes with a logit
	}
	for _, c := range cases {
		scale = max(scale, math.Ceil(math.Abs(c.Value)/smallValue))
	}
	return rounding * scale
}
