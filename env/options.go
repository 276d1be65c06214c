package env

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/trashgym/trashgym/internal/input"
)

// Rules holds rule options as a person types them, like {"preset": "locked", "wilds": "J,Q"}.
// Letter case, and the choice of - or _ in a name, make no difference.
type Rules map[string]string

// String returns the rules as key=value pairs in the order of their keys.
func (r Rules) String() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(r)) {
		pairs = append(pairs, key+"="+r[key])
	}
	return strings.Join(pairs, " ")
}

// With returns a copy of r with over laid on top, however each spells its keys.
func (r Rules) With(over Rules) Rules {
	merged := Rules{}
	maps.Copy(merged, r)
	for key := range over {
		maps.DeleteFunc(merged, func(old, _ string) bool { return input.Fold(old) == input.Fold(key) })
	}
	maps.Copy(merged, over)
	return merged
}

// Brief returns those of the rules that must be typed to get the same table of a game. One option's
// default can follow from another's, so it tries the game without each.
func (r Rules) Brief(game string) Rules {
	brief := maps.Clone(r)
	whole, err := New(game, r)
	if err != nil {
		return brief
	}
	for _, key := range slices.Sorted(maps.Keys(r)) {
		delete(brief, key)
		if g, err := New(game, brief); err != nil || !maps.Equal(g.Spec().Rules, whole.Spec().Rules) {
			brief[key] = r[key]
		}
	}
	return brief
}

// Option documents one rule option.
type Option struct {
	Name    string   `json:"name"`
	Default string   `json:"default"`
	Values  string   `json:"values"`            // what it takes, in words
	Choices []string `json:"choices,omitempty"` // every value, if they are few
	Help    string   `json:"help"`
}

// Options hands a game the rules that the user typed. Each method declares an option and
// returns its value, so one call gives parsing, checking, help and the resolved rules.
//
// A game declares all its options, whatever was typed. After a bad value the methods return
// defaults, and [New] reports the fault.
type Options struct {
	typed    Rules // by folded key
	declared []Option
	resolved Rules
	idle     []string
	err      error
}

// Var declares an option of any type. It calls parse on what was typed, or else on the default.
// Parse stores the value, and returns its canonical spelling, which it must be able to read too.
func (o *Options) Var(opt Option, parse func(text string) (string, error)) {
	o.declared = append(o.declared, opt)
	text, typed := o.typed[input.Fold(opt.Name)]
	if !typed {
		text = opt.Default
	}
	canonical, err := parse(strings.TrimSpace(text))
	if err != nil {
		if o.err == nil {
			o.err = fmt.Errorf("rule %s: %w", opt.Name, err)
		}
		canonical, _ = parse(opt.Default) // only to leave the game a sane value
	}
	o.resolved[opt.Name] = canonical
}

// Int declares an option that takes a whole number from low to high.
func (o *Options) Int(name string, def, low, high int, help string) (value int) {
	const few = 10
	opt := Option{Name: name, Default: strconv.Itoa(def), Values: fmt.Sprintf("%d to %d", low, high), Help: help}
	if low == high {
		opt.Values = strconv.Itoa(low)
	}
	for n := low; n <= high && high-low < few; n++ {
		opt.Choices = append(opt.Choices, strconv.Itoa(n))
	}
	o.Var(opt, func(text string) (_ string, err error) {
		value, err = input.Int(text, low, high)
		return strconv.Itoa(value), err
	})
	return value
}

// Float declares an option that takes a number from low to high.
func (o *Options) Float(name string, def, low, high float64, help string) (value float64) {
	opt := Option{Name: name, Default: input.FormatFloat(def), Values: fmt.Sprintf("%g to %g", low, high), Help: help}
	o.Var(opt, func(text string) (_ string, err error) {
		value, err = input.Float(text, low, high)
		return input.FormatFloat(value), err
	})
	return value
}

// Bool declares an option that is on or off.
func (o *Options) Bool(name string, def bool, help string) (value bool) {
	opt := Option{Name: name, Default: strconv.FormatBool(def), Values: "true, false", Choices: []string{"true", "false"}, Help: help}
	o.Var(opt, func(text string) (_ string, err error) {
		value, err = input.Bool(text)
		return strconv.FormatBool(value), err
	})
	return value
}

// Choice declares an option that takes one of a few names, and returns its index.
// The first is the default.
func (o *Options) Choice(name string, choices []string, help string) (index int) {
	opt := Option{Name: name, Default: choices[0], Values: strings.Join(choices, ", "), Choices: choices, Help: help}
	o.Var(opt, func(text string) (_ string, err error) {
		index, err = input.Choice(text, choices)
		return choices[index], err
	})
	return index
}

// Typed reports whether the user set the option.
func (o *Options) Typed(name string) bool {
	_, ok := o.typed[input.Fold(name)]
	return ok
}

// Idle notes that an option has been given a value to no effect, and why. Commands warn of it.
func (o *Options) Idle(name, reason string) {
	o.idle = append(o.idle, fmt.Sprintf("rule %s has no effect: %s", name, reason))
}

// Idle returns what a game notes of these rules by [Options.Idle].
func (r Rules) Idle(game string) []string {
	d, unknown := Lookup(game)
	o, err := newOptions(r)
	if unknown != nil || err != nil {
		return nil
	}
	_, _ = d.New(o) // whoever makes the game reports its faults
	return o.idle
}

// Resolved returns every option declared so far with its value, for [Spec.Rules].
func (o *Options) Resolved() Rules { return maps.Clone(o.resolved) }

func newOptions(rules Rules) (*Options, error) {
	o := &Options{typed: Rules{}, resolved: Rules{}}
	for _, key := range slices.Sorted(maps.Keys(rules)) {
		if o.Typed(key) {
			return nil, fmt.Errorf("rule %s is given twice", input.Quote(key))
		}
		o.typed[input.Fold(key)] = rules[key]
	}
	return o, nil
}

// check returns the first unknown key of rules, or else the first bad value.
func (o *Options) check(rules Rules) error {
	names := slices.Sorted(maps.Keys(o.resolved))
	for _, key := range slices.Sorted(maps.Keys(rules)) {
		if _, err := input.Choice(key, names); err != nil {
			return fmt.Errorf("rule %w%s", err, o.lookInHelp(key))
		}
	}
	return o.err
}

// lookInHelp ends the message about an unknown key with the first option whose help has that word.
func (o *Options) lookInHelp(key string) string {
	for _, opt := range o.declared {
		words := strings.FieldsFunc(opt.Help, func(r rune) bool { return !unicode.IsLetter(r) })
		if slices.Contains(words, strings.ToLower(key)) {
			return fmt.Sprintf("; perhaps %q is meant (%s)", opt.Name, opt.Help)
		}
	}
	return ""
}
