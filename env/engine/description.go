package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

// The limits on a description.
const (
	maxSeats  = 64
	maxInputs = 1 << 20
	maxListed = 256 // options, choices of one, and bots
)

// description is the answer to the order "describe".
type description struct {
	Version       whole            `json:"version"`
	Error         string           `json:"error"`
	ID            string           `json:"id"`
	Title         string           `json:"title"`
	Summary       string           `json:"summary"`
	LayoutVersion whole            `json:"layout_version"`
	RulesVersion  whole            `json:"rules_version"`
	Players       numberOr[whole]  `json:"players"`
	Teams         []whole          `json:"teams"`
	Payoff        env.Payoff       `json:"payoff"`
	Observation   numberOr[part]   `json:"observation"`
	Actions       numberOr[string] `json:"actions"`
	Options       []option         `json:"options"`
	Bots          []string         `json:"bots"`
	Extras        []string         `json:"extras"`

	layout    env.Spec // but for what the rules decide
	inputs    int
	sendsJSON bool
}

// part is a segment of the observation.
type part struct {
	Name     string `json:"name"`
	Size     whole  `json:"size"`
	Encoding string `json:"encoding"`
}

// option is a rule option.
type option struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Default any      `json:"default"`
	Min     float64  `json:"min"`
	Max     float64  `json:"max"`
	Choices []string `json:"choices"`
	Help    string   `json:"help"`
}

// whole is an integer that may be written as 3.0, as languages with one kind of number do.
type whole int

func isWhole(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32 }

func (w *whole) UnmarshalJSON(text []byte) error {
	var x float64
	err := json.Unmarshal(text, &x)
	if *w = whole(x); err == nil && !isWhole(x) {
		return &json.UnmarshalTypeError{Value: "number", Type: reflect.TypeFor[whole]()} // package json adds the field
	}
	return err
}

// numberOr is a list, or a number in its place.
type numberOr[T any] struct {
	number whole
	list   []T
	given  bool
}

func (n *numberOr[T]) UnmarshalJSON(text []byte) error {
	n.given = string(text) != "null"
	if text[0] == '[' {
		return json.Unmarshal(text, &n.list)
	}
	return n.number.UnmarshalJSON(text)
}

func (e *Engine) describe() error {
	c, err := e.connect(false)
	if err != nil {
		return err
	}
	var answers []json.RawMessage
	err = c.exchange(e.ctx, fmt.Appendf(nil, `[{"op":"describe","version":%d}]`, protocolVersion), func(line []byte) error {
		var stamps []struct{ Version float64 } // comes first, as a newer version may have other fields
		switch {
		case json.Unmarshal(line, &stamps) != nil || json.Unmarshal(line, &answers) != nil:
			return errNoList
		case len(stamps) != 1:
			return miscounted(len(stamps), 1)
		case stamps[0].Version > protocolVersion:
			return input.Errorf("it speaks the newer version %g of the protocol, and this program version %d: upgrade trashgym", stamps[0].Version, protocolVersion)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := e.read(answers[0]); err != nil {
		return fmt.Errorf(`its answer to "describe": %w`, err)
	}
	return nil
}

func (d *description) read(text []byte) error {
	if err := decodeStrictly(text, d); err != nil {
		return err
	} else if d.Error != "" {
		return refusal(d.Error)
	}
	return cmp.Or(d.checkNames(), d.readSeats(), d.readEncoding(), d.checkOptions())
}

func (d *description) readEncoding() error {
	d.sendsJSON = !d.Observation.given && !d.Actions.given
	if d.sendsJSON {
		d.layout.Segments, d.layout.Actions = []env.Segment{}, []string{}
		return nil
	}
	return cmp.Or(d.readObservation(), d.readActions())
}

// decodeStrictly refuses an unknown field, since a misspelt "teams" would pass for a game without any.
func decodeStrictly(text []byte, dst any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(dst)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot hold this %.40s", input.Quote(wrong.Field), wrong.Value)
	} else if err != nil {
		return fmt.Errorf("%.100s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// word is a name that is safe in a path, a rule and a list of agents.
var word = regexp.MustCompile(`^\w[\w-]{0,63}$`)

// checkWords refuses names that cannot be typed, or told apart.
func checkWords(field string, names ...string) error {
	if len(names) > maxListed {
		return input.Errorf("%q has %d entries; the limit is %d", field, len(names), maxListed)
	}
	for i, name := range names {
		if !word.MatchString(name) {
			return fmt.Errorf("%q has %s, and a name is 1 to 64 letters, digits, - and _", field, input.Quote(name))
		}
		if _, err := input.Choice(name, names[:i]); err == nil {
			return fmt.Errorf("%q has %s twice", field, input.Quote(name))
		}
	}
	return nil
}

func (d *description) checkNames() error {
	if d.Version != protocolVersion {
		return fmt.Errorf(`"version" must be that of the protocol, which is %d`, protocolVersion)
	}
	if !d.Observation.given && !d.Actions.given { // names say what they mean
		d.LayoutVersion = cmp.Or(d.LayoutVersion, 1)
	}
	if d.LayoutVersion < 1 || d.RulesVersion < 0 {
		return errors.New(`"layout_version" and "rules_version" count from 1; the first is needed, so that a policy can tell an observation that it does not know`)
	}
	for _, extra := range d.Extras {
		if extra != opObserve && extra != opText {
			return fmt.Errorf(`"extras" has %s; it can have %q and %q`, input.Quote(extra), opObserve, opText)
		}
	}
	d.Title, d.Summary = terminal.Safe(cmp.Or(d.Title, d.ID)), terminal.Safe(cmp.Or(d.Summary, "a game that another program runs"))
	d.layout.ID, d.layout.LayoutVersion, d.layout.RulesVersion = d.ID, int(d.LayoutVersion), max(1, int(d.RulesVersion))
	return cmp.Or(checkWords("id", d.ID), checkWords("bots", d.Bots...))
}

func (d *description) readSeats() error {
	if len(d.Players.list) == 0 {
		d.Players.list = []whole{d.Players.number}
	}
	most := slices.Max(d.Players.list)
	if slices.Min(d.Players.list) < 1 || most > maxSeats || len(d.Players.list) > maxSeats {
		return input.Errorf(`"players" must be a number from 1 to %d, or a list of such`, maxSeats)
	}
	if len(d.Teams) > 0 && len(d.Teams) != int(most) {
		return fmt.Errorf(`"teams" must give the team of each of the %d seats, like [0, 1, 0, 1], and has %d entries`, most, len(d.Teams))
	}
	for _, players := range d.Players.list {
		table := env.Spec{Players: int(players), Teams: d.teams(int(players)), Payoff: d.Payoff}
		if err := cmp.Or(table.CheckSeats(), table.CheckPayoff()); err != nil {
			return errors.New(err.Error()) // the fault is not in what the user typed
		}
	}
	d.layout.Payoff = d.Payoff
	return nil
}

// teams returns those of the first seats, or nil if each of them is alone.
func (d *description) teams(players int) (teams []int) {
	partners := false
	for _, team := range d.Teams[:min(players, len(d.Teams))] {
		partners = partners || slices.Contains(teams, int(team))
		teams = append(teams, int(team))
	}
	if !partners {
		return nil
	}
	return teams
}

func (d *description) readObservation() error {
	if len(d.Observation.list) == 0 {
		d.Observation.list = []part{{Name: "observation", Size: d.Observation.number}}
	}
	for _, p := range d.Observation.list {
		if d.inputs += int(p.Size); p.Size < 1 || d.inputs > maxInputs || p.Name == "" {
			return input.Errorf(`"observation" must be its size, from 1 to %d, or a list of its parts, each with a "name" and a "size"`, maxInputs)
		}
		d.layout.Segments = append(d.layout.Segments, env.Segment{
			Name: p.Name, Size: int(p.Size), Fields: []string{"indices", "values"}, Encoding: cmp.Or(p.Encoding, "as the game's program gives it"),
		})
	}
	return nil
}

func (d *description) readActions() error {
	names := d.Actions.list
	if n := max(len(names), int(d.Actions.number)); n < 2 || n > env.MaxListedActions {
		return input.Errorf(`"actions" must be a list of 2 to %d names, or their number, and gives %d`, env.MaxListedActions, n)
	}
	for a := range int(d.Actions.number) {
		names = append(names, "action "+strconv.Itoa(a))
	}
	taken := map[string]bool{"": true}
	for a, name := range names {
		if taken[name] {
			return fmt.Errorf(`"actions" must give each a name of its own, and has %s for action %d`, input.Quote(name), a)
		}
		taken[name] = true
	}
	d.layout.Actions = names
	return nil
}

func (d *description) checkOptions() error {
	names := []string{"players"}
	for _, o := range d.Options {
		if err := o.check(); err != nil {
			return fmt.Errorf("option %s: %w", input.Quote(o.Name), err)
		}
		names = append(names, o.Name)
	}
	return checkWords("options", names...)
}

func (o option) check() error {
	switch o.Type {
	case "bool":
		if _, ok := o.Default.(bool); !ok {
			return errors.New(`its "default" must be true or false`)
		}
	case "choice":
		if choice, _ := o.Default.(string); !slices.Contains(o.Choices, choice) {
			return errors.New(`its "default" must be one of its "choices"`)
		}
		return checkWords("choices", o.Choices...)
	case "int", "float":
		x, ok := o.Default.(float64)
		if !ok || x < o.Min || x > o.Max {
			return errors.New(`its "default" must be a number from its "min" to its "max"`)
		}
		if o.Type == "int" && (!isWhole(x) || !isWhole(o.Min) || !isWhole(o.Max)) {
			return fmt.Errorf(`its "default", "min" and "max" must be whole numbers within ±%d`, math.MaxInt32)
		}
	default:
		return errors.New(`its "type" must be "bool", "int", "float" or "choice"`)
	}
	return nil
}

// declare returns the option's value among those that were typed.
func (o option) declare(typed *env.Options) any {
	help := terminal.Safe(o.Help)
	switch o.Type {
	case "bool":
		return typed.Bool(o.Name, o.Default.(bool), help)
	case "int":
		return typed.Int(o.Name, int(o.Default.(float64)), int(o.Min), int(o.Max), help)
	case "float":
		return typed.Float(o.Name, o.Default.(float64), o.Min, o.Max, help)
	}
	first := o.Default.(string)
	choices := append([]string{first}, slices.DeleteFunc(slices.Clone(o.Choices), func(c string) bool { return c == first })...)
	return choices[typed.Choice(o.Name, choices, help)]
}
