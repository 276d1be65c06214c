package env

import (
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
)

// drawText matches a value that is drawn anew for each game, or such a part of a value.
var drawText = regexp.MustCompile(`\{ *(choices|uniform) *: *\[([^{}]*)\] *\}`)

// Drawn reports whether a value holds a draw, like {uniform: [0, 4]} or {choices: [J, "J,Q"]}.
// Such rules stand for a [Family].
func (r Rules) Drawn() bool {
	for _, value := range r {
		if drawText.MatchString(value) {
			return true
		}
	}
	return false
}

// draw is one of its choices, or else any number from low to high.
type draw struct {
	choices   []string
	low, high float64
	whole     bool
}

// parseDraw takes a range for one of whole numbers if its ends are whole.
func parseDraw(form, list string) (d draw, err error) {
	reader := csv.NewReader(strings.NewReader(list))
	reader.TrimLeadingSpace = true
	items, err := reader.Read()
	switch {
	case err != nil || slices.Contains(items, ""):
		return d, fmt.Errorf("%s takes a list of values, not %s", form, input.Quote(list))
	case form == "choices":
		return draw{choices: items}, nil
	case len(items) != 2:
		return d, fmt.Errorf("uniform takes [low, high], not %s", input.Quote(list))
	}
	const most = 1e9
	for i, end := range []*float64{&d.low, &d.high} {
		if *end, err = input.Float(items[i], -most, most); err != nil {
			return d, err
		}
	}
	if d.whole = d.low == math.Trunc(d.low) && d.high == math.Trunc(d.high); d.low >= d.high {
		return d, fmt.Errorf("uniform takes [low, high] with low under high, not %s", input.Quote(list))
	}
	return d, nil
}

func (d draw) value(r *Rand) string {
	switch {
	case d.choices != nil:
		return d.choices[r.IntN(len(d.choices))]
	case d.whole:
		return strconv.Itoa(int(d.low) + r.IntN(int(d.high-d.low)+1))
	}
	return input.FormatFloat(d.low + r.Float64()*(d.high-d.low))
}

// extremes lists values that, if the game takes them, show that it takes the rest.
func (d draw) extremes() []string {
	if d.choices != nil {
		return d.choices
	}
	return []string{input.FormatFloat(d.low), input.FormatFloat(d.high)}
}
