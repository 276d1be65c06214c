package record

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
)

// decisionLine is a decision that stands alone, with what came of it.
type decisionLine struct {
	Game   int             `json:"game"`
	Seat   int             `json:"seat"`
	Agent  string          `json:"agent"`
	View   env.View        `json:"view"`
	Action env.Action      `json:"action"`
	Name   string          `json:"name"`            // the action's
	Reward float64         `json:"reward"`          // the seat's, at the game's end
	Names  json.RawMessage `json:"names,omitempty"` // of the inputs, on the first line only
}

// WriteDecisions is [Read], and writes a line of JSON for each decision of the selected seats.
// That is a file to imitate.
func WriteDecisions(ctx context.Context, w io.Writer, paths []string, s Selection) error {
	out := bufio.NewWriter(w)
	d := decisionWriter{lines: json.NewEncoder(out)}
	_, err := Read(ctx, paths, s, d.writeGame)
	return cmp.Or(err, out.Flush())
}

type decisionWriter struct {
	lines *json.Encoder
	begun bool
}

func (d *decisionWriter) writeGame(g Game) error {
	spec, state, view := g.Table.Spec(), g.Table.NewState(), g.Table.NewView()
	state.Reset(g.Deal)
	for _, a := range g.Actions {
		seat := state.Seat()
		if g.Selected[seat] {
			state.Look(view, seat)
			line := decisionLine{
				Game: g.Number, Seat: seat, Agent: g.Agents[seat],
				View: view, Action: a, Name: spec.MoveName(view, a), Reward: g.Rewards[seat],
			}
			if !d.begun {
				line.Names = inputNames(spec)
				d.begun = true
			}
			if err := d.lines.Encode(line); err != nil {
				return err
			}
		}
		if err := state.Step(a); err != nil {
			return err
		}
	}
	return nil
}

// inputNames returns them as JSON, or nil if the game has none, or more than a line has room for beside a view.
func inputNames(spec env.Spec) json.RawMessage {
	const room = 2 * viewjson.MaxBytes
	inputs := spec.Names().Inputs
	text, _ := json.Marshal(env.Names{Inputs: inputs}) // strings and integers cannot fail
	if len(inputs) == 0 || len(text) > room {
		return nil
	}
	return text
}
