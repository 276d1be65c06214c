package imitate

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// maxLine leaves room for other fields beside the largest view.
const maxLine = 4 * viewjson.MaxBytes

// noReward stands in a page for NaN, which that cannot hold.
const noReward = math.MaxFloat32

// line is a decision as an engine logs it. Other fields are passed over.
type line struct {
	View   json.RawMessage `json:"view"`
	Moves  json.RawMessage `json:"moves"`
	Action any             `json:"action"` // its number or its name
	Name   any             `json:"name"`   // the action's, when the line was written
	Names  json.RawMessage `json:"names"`  // the game's, likewise
	Agent  any             `json:"agent"`
	Reward *float64        `json:"reward"`
	Format any             `json:"format"` // of a record, which is easily taken for such a file
}

// decode returns a line, and its view.
func decode(text []byte, g env.Game) (l line, _ env.View, err error) {
	err = json.Unmarshal(text, &l)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return l, nil, fmt.Errorf("it is not a whole JSON object: %w", textfile.Explain(text, bad))
	}
	if l.Format != nil && l.View == nil {
		return l, nil, errors.New("it begins a record of games: make a file of its decisions with 'trashgym replay RECORD --decisions'")
	}
	const largestReward = 1e9
	if err != nil || l.View == nil || l.Action == nil || l.Reward != nil && math.Abs(*l.Reward) > largestReward {
		return l, nil, errors.New(`it must be an object with a "view" and an "action", and any "reward" must be a number within ±1e9`)
	}
	view, err := viewjson.Decode(g, l.wholeView(g))
	if err != nil {
		return l, nil, fmt.Errorf("%w; the run's game is %s", err, g.Spec().ID)
	}
	return l, view, nil
}

// parse returns the sample in a line, whose input the encoder holds. It shows the view to see.
func parse(text []byte, g env.Game, encoder *policy.Encoder, see func(env.View)) (s rollout.Sample, _ error) {
	l, view, err := decode(text, g)
	if err != nil {
		return s, err
	}
	spec := g.Spec()
	if err := l.checkNames(spec); err != nil {
		return s, err
	}
	see(view)
	if s.Input, err = encoder.Encode(view); err != nil {
		return s, err
	}
	action, err := l.action(spec, view)
	if err != nil {
		return s, err
	}
	choice := slices.Index(s.Legal(), int32(action))
	if choice < 0 {
		return s, fmt.Errorf("action %d (%s) is not legal in that view", action, spec.Actions[action])
	}
	s.Choice, s.Probability, s.Return = int32(choice), 1, noReward
	if l.Reward != nil {
		s.Return = float32(*l.Reward)
	}
	return s, nil
}

// action returns the number of the line's action. A line that lists its moves needs no name to be checked.
func (l *line) action(spec env.Spec, view env.View) (int, error) {
	names := spec.Actions
	if spec.SendsJSON() {
		names = nil
		for a := range spec.ActionsAt(view) {
			names = append(names, spec.MoveName(view, env.Action(a)))
		}
	}
	action, err := actionOf(l.Action, names)
	switch {
	case err != nil:
		return 0, fmt.Errorf("action: %w", err)
	case spec.SendsJSON():
		return action, nil
	}
	return action, l.checkActionName(action, spec)
}

// checkNames refuses a line that was written when the game had other names.
// A field "names" of another shape is the user's own.
func (l *line) checkNames(spec env.Spec) error {
	var names env.Names
	if ours := json.Unmarshal(l.Names, &names) == nil; !ours {
		return nil
	}
	return names.Check(spec)
}

// checkActionName refuses a line whose action has another name now. In a user's own log "name" may be the
// player's, so one that the game does not know counts only beside an "agent".
func (l *line) checkActionName(action int, spec env.Spec) error {
	name, ok := l.Name.(string)
	if !ok || name == spec.Actions[action] || name == fmt.Sprint("action ", action) {
		return nil
	}
	if l.Agent == nil && !slices.Contains(spec.Actions, name) {
		return nil
	}
	return fmt.Errorf("the names of %s have changed since it was made: action %d was %s, and is now %s",
		spec.ID, action, input.Quote(name), input.Quote(spec.Actions[action]))
}

func actionOf(value any, names []string) (int, error) {
	switch value := value.(type) {
	case float64:
		return input.Int(input.FormatFloat(value), 0, len(names)-1)
	case string:
		if i := slices.Index(names, value); i >= 0 {
			return i, nil
		}
		return input.Choice(value, names)
	}
	return 0, errors.New("it must be a number or a name")
}
