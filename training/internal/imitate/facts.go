package imitate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// Sample returns some thousands of decisions from all over the files of a game that sends JSON.
func Sample(ctx context.Context, paths []string, g env.Game) ([]facts.Decision, error) {
	const most, aGame = 8192, 32 // lines need not say which game they are of
	var kept []facts.Decision
	lines, stride := 0, 1
	err := readLines(paths, 1, func(one []numberedLine) error {
		if len(one) == 0 {
			return nil
		}
		lines++
		if (lines-1)%stride != 0 {
			return nil
		}
		_, view, err := decode(one[0].text, g)
		if err != nil {
			return input.Errorf("%s: line %d: %w", one[0].path, one[0].number, err)
		}
		d, err := facts.NewDecision(lines/aGame, view.(env.MoveLister))
		kept = append(kept, d)
		if len(kept) == most {
			for i := range most / 2 {
				kept[i] = kept[2*i]
			}
			kept, stride = kept[:most/2], 2*stride
		}
		return cmp.Or(err, ctx.Err())
	})
	return kept, err
}

// wholeView returns the JSON of the line's view. An engine's own log may have a host's view and moves side by side.
func (l *line) wholeView(g env.Game) []byte {
	_, hosted := g.(env.Hosted)
	if !hosted || !g.Spec().SendsJSON() || l.Moves == nil {
		return l.View
	}
	whole, _ := json.Marshal(map[string]any{"seat": 0, "view": l.View, "moves": l.Moves}) // they have been read as JSON
	return whole
}

// The wire of package rollout has no room for moves that are made of facts. These pages never leave the machine.

func encodeFactPage(page *rollout.Result) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(page.Samples)
	return data.Bytes(), err
}

func decodeFactPage(dst *rollout.Result, data []byte) error {
	dst.Samples = nil // gob leaves a field that is 0 as it finds it
	return gob.NewDecoder(bytes.NewReader(data)).Decode(&dst.Samples)
}
