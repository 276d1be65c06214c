package export

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/bridge"
	"github.com/trashgym/trashgym/internal/input"
)

// The numbers of cases that golden.json has unless it needs more, and that may be asked for.
const (
	UsualCases = 100
	MaxCases   = 10_000
)

// About how large golden.json may be: unless cases are asked for, and if they are.
const (
	usualBytes = 8 << 20
	mostBytes  = 256 << 20
)

// bytesOfNumber is about what an input, a mask's entry or a probability takes there.
const bytesOfNumber = 4

// Case is an entry of golden.json: a view, and all that follows from it.
// In a game with no encoder it has Moves, and no Observation or Mask.
type Case struct {
	View          json.RawMessage `json:"view"`
	Moves         json.RawMessage `json:"moves,omitempty"`
	Observation   []float32       `json:"observation,omitempty"`
	Mask          []bool          `json:"mask,omitempty"`
	Probabilities []float64       `json:"probabilities"`
	Value         float64         `json:"value"`
}

// mostCases returns how many cases golden.json may have.
func (e Export) mostCases(ctx context.Context) (int, error) {
	size, err := e.bytesOfCase(ctx)
	if err != nil {
		return 0, err
	}
	if limit := max(1, mostBytes/size); e.Cases > limit {
		const many = "%d cases are too many for a game in which each takes about %d bytes; the limit is %d"
		return 0, input.Errorf(many, e.Cases, size, limit)
	}
	return cmp.Or(e.Cases, max(1, usualBytes/size)), nil
}

// bytesOfCase works the size out from the layout, or else from a few positions.
func (e Export) bytesOfCase(ctx context.Context) (int, error) {
	const sample = 8
	if spec := e.Tables[0].Spec(); !spec.SendsJSON() {
		return bytesOfNumber * (spec.ObservationSize() + 2*len(spec.Actions)), nil
	}
	positions, err := anyPositions(ctx, e.Tables, e.Seed, sample)
	if err != nil {
		return 0, err
	}
	cases, err := e.casesAt(ctx, positions)
	if err != nil {
		return 0, err
	}
	text, err := encodeGolden(cases)
	return len(text) / sample, err
}

// chooseCases returns first what shows the features that a survey meets, and then ordinary positions
// from each table in turn.
func (e Export) chooseCases(ctx context.Context, most int) (cases []Case, complete bool, err error) {
	positions, complete, err := coveringPositions(ctx, e.Tables, newFeatures(e.Policy.Model()), e.Seed, most)
	if err != nil {
		return nil, false, err
	}
	missing := max(0, cmp.Or(e.Cases, min(most, UsualCases))-len(positions))
	more, err := anyPositions(ctx, e.Tables, e.Seed, missing)
	if err != nil {
		return nil, false, err
	}
	cases, err = e.casesAt(ctx, append(positions, more...))
	return cases, complete, err
}

func (e Export) casesAt(ctx context.Context, positions []position) ([]Case, error) {
	views, err := viewsAt(ctx, e.Tables, positions)
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(views))
	for i, v := range views {
		if cases[i], err = e.newCase(v); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func (e Export) newCase(v env.View) (c Case, err error) {
	spec := e.Tables[0].Spec()
	c.Probabilities = make([]float64, spec.ActionsAt(v))
	if c.Value, err = e.Policy.Evaluate(c.Probabilities, v); err != nil {
		return c, err
	}
	if !spec.SendsJSON() {
		c.Observation, c.Mask = bridge.Inputs(spec, v)
		c.View, err = json.Marshal(v)
		return c, err
	}
	if c.View, err = json.Marshal(env.Content(v)); err != nil {
		return c, err
	}
	c.Moves, err = json.Marshal(v.(env.MoveLister).ListMoves())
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
