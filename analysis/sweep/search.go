package sweep

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// points returns that many unlike settings drawn at random, or for 0 the whole grid.
func (s *space) points(samples int, seed uint64) ([][]value, error) {
	if samples == 0 {
		return s.grid()
	}
	var chance env.Rand
	chance.Seed(env.Derive(seed, drawStream))
	var points [][]value
	drawn := map[string]bool{}
	for tries := 0; len(points) < samples; tries++ {
		// Among as many equal choices as samples, the last turns up in about that many tries.
		if tries > 100+30*samples {
			return nil, fmt.Errorf(
				"only %d unlike settings turn up, not %d: draw fewer samples, or use \"search: grid\"",
				len(points), samples)
		}
		point := make([]value, len(s.axes))
		for i, a := range s.axes {
			point[i] = a.draw(&chance)
		}
		id := fmt.Sprintf("%q", texts(point))
		if !drawn[id] {
			points = append(points, point)
		}
		drawn[id] = true
	}
	return points, nil
}

func (s *space) grid() ([][]value, error) {
	points := [][]value{nil}
	for _, a := range s.axes {
		if a.choices == nil {
			return nil, fmt.Errorf("%s has a range, which needs \"search: random\"; a grid takes lists", a.key)
		}
		if len(points)*len(a.choices) > maxSettings {
			return nil, fmt.Errorf("the grid has more settings than the limit of %d; \"search: random\" can sample it",
				maxSettings)
		}
		var longer [][]value
		for _, point := range points {
			for _, v := range a.choices {
				longer = append(longer, append(slices.Clip(point), v))
			}
		}
		points = longer
	}
	return points, nil
}

func (a axis) draw(chance *env.Rand) value {
	if a.choices != nil {
		return a.choices[chance.IntN(len(a.choices))]
	}
	high, u := a.high, chance.Float64()
	if a.whole {
		high++ // so that rounding down gives the top its share
	}
	x := a.low + u*(high-a.low)
	if a.log {
		x = math.Exp(math.Log(a.low)*(1-u) + math.Log(high)*u)
	}
	var v value
	if a.whole {
		v.text = strconv.FormatFloat(min(max(math.Floor(x), a.low), a.high), 'f', 0, 64)
	} else {
		// Three figures are easy to read and to type again. A narrow range needs more.
		figures := 3 + int(max(0, math.Ceil(math.Log10(math.Abs(x)/(a.high-a.low)))))
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', figures, 64), 64)
		v.text = input.FormatFloat(min(max(x, a.low), a.high))
	}
	_ = v.layer.Set(a.key, v.text) // it lies between two values that the key took
	return v
}
