package env_test

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// form is a game that has options, which make no difference to how it plays.
type form struct {
	env.Game
	spec   env.Spec
	values []any
}

func (f form) Spec() env.Spec { return f.spec }

func newForm(o *env.Options) (env.Game, error) {
	players, actions := o.Int("players", 2, 2, 4, "seats"), o.Int("num_actions", 3, 0, 1000, "moves")
	values := []any{players, o.Float("luck", 0.5, 0, 1, "chance"), o.Bool("open", false, "cards"), o.Choice("size", []string{"small", "very-big"}, "table"), o.Typed("Open")}
	if players == 4 {
		return nil, errors.New("rule players: four do not fit")
	}
	kuhn, err := env.New("kuhn", nil)
	return form{Game: kuhn, spec: env.Spec{Players: 2, Rules: o.Resolved(), Actions: make([]string, actions)}, values: values}, err
}

func init() { env.Register(env.Definition{ID: "form", Aliases: []string{"paper-work"}, New: newForm}) }

func TestOptionsAreReadAsTyped(t *testing.T) {
	for _, c := range []struct {
		typed    env.Rules
		values   []any
		resolved string
	}{
		{nil, []any{2, 0.5, false, 0, false}, "luck=0.5 num_actions=3 open=false players=2 size=small"},
		{env.Rules{"PLAYERS": " 3 ", "luck": "25%", "open": "Yes", "size": "Very_Big", "num-actions": "1e2"},
			[]any{3, 0.25, true, 1, true}, "luck=0.25 num_actions=100 open=true players=3 size=very-big"},
	} {
		g, err := env.New("Paper_Work", c.typed)
		if err != nil {
			t.Fatal(err)
		}
		if f := g.(form); !slices.Equal(f.values, c.values) || f.spec.Rules.String() != c.resolved {
			t.Errorf("%s gives %v and %s", c.typed, f.values, f.spec.Rules)
		}
	}
}

func TestBadRulesAreNamed(t *testing.T) {
	for want, rules := range map[string]env.Rules{
		`rule "plaers" is not known; the nearest is "players"`: {"plaers": "2", "luck": "7"},
		`rule players: "9" is out of range`:                    {"players": "9", "luck": "7"},
		`rule players: "" is not a number`:                     {"players": ""},
		`rule luck: "NaN" is not a number`:                     {"luck": "NaN", "players": "4"},
		`rule open: "maybe"`:                                   {"open": "maybe"},
		`rule size: "smal" is not known`:                       {"size": "smal"},
		`rule "open" is given twice`:                           {"open": "1", "OPEN": "1"},
		`rule players: four do not fit`:                        {"players": "4"},
	} {
		if _, err := env.New("form", rules); !input.IsBad(err) || !strings.HasPrefix(err.Error(), "form: "+want) {
			t.Errorf("%s gives %v, want bad input: %s", rules, err, want)
		}
	}
}

// Kuhn poker offers three actions, in a Mask.
func TestActionsMustFitTheView(t *testing.T) {
	for count, fits := range map[string]bool{"2": false, "256": true, "257": false} {
		if _, err := env.New("form", env.Rules{"num_actions": count}); (err == nil) != fits {
			t.Errorf("%s actions: %v", count, err)
		}
	}
}

func TestOptionsAreDocumented(t *testing.T) {
	d, err := env.Lookup("form")
	if err != nil {
		t.Fatal(err)
	}
	want := []env.Option{
		{Name: "players", Default: "2", Values: "2 to 4", Choices: []string{"2", "3", "4"}, Help: "seats"},
		{Name: "num_actions", Default: "3", Values: "0 to 1000", Help: "moves"},
		{Name: "luck", Default: "0.5", Values: "0 to 1", Help: "chance"},
		{Name: "open", Default: "false", Values: "true, false", Choices: []string{"true", "false"}, Help: "cards"},
		{Name: "size", Default: "small", Values: "small, very-big", Choices: []string{"small", "very-big"}, Help: "table"},
	}
	if !reflect.DeepEqual(d.Options(), want) {
		t.Errorf("%+v", d.Options())
	}
}

func TestRulesWith(t *testing.T) {
	base := env.Rules{"max_turns": "1", "open": "no"}
	before := maps.Clone(base)
	if have := base.With(env.Rules{"Max-Turns": "2"}).String(); have != "Max-Turns=2 open=no" || !maps.Equal(base, before) {
		t.Errorf("%s, from %s", have, base)
	}
	if have := env.Rules(nil).With(base); !maps.Equal(have, base) {
		t.Error(have)
	}
}

func TestRegistry(t *testing.T) {
	if _, err := env.New("trsh", nil); !input.IsBad(err) || !strings.Contains(err.Error(), `nearest is "trash"`) {
		t.Errorf("a misspelt game gives %v", err)
	}
	for _, d := range []env.Definition{
		{ID: "FORM", New: newForm}, {ID: "paperwork", New: newForm}, {ID: "other", Aliases: []string{"form"}, New: newForm},
		{ID: "other"}, {New: newForm},
	} {
		if !panics(func() { env.Register(d) }) {
			t.Errorf("%q with the aliases %q was registered", d.ID, d.Aliases)
		}
	}
	env.Definitions()[0].ID = "zzz" // only a copy
	if games := env.Definitions(); len(games) < 2 || !slices.IsSortedFunc(games, func(a, b env.Definition) int { return cmp.Compare(a.ID, b.ID) }) {
		t.Errorf("the games are %v", games)
	}
}
