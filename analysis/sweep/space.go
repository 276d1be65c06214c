package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// fixedKeys says why each of these config keys cannot vary.
var fixedKeys = map[string]string{
	"game":    "all trials are ranked at one table",
	"seed":    "the list under seeds does that",
	"threads": "the weights do not depend on it",
	"time":    "a trial must come out the same on any machine and after any resume; use steps",
	"rules":   "it holds many options; name one, like rules.players",
	"tables":  "it holds many options; name one, like rules.players",
}

const rulePrefix = "rules."

// The ways to say what values a key takes. A bare list is choices.
const (
	choicesForm    = "choices"
	uniformForm    = "uniform"
	logUniformForm = "log_uniform"
)

var forms = []string{choicesForm, uniformForm, logUniformForm}

// space is all the settings that a sweep may try.
type space struct {
	base training.Config
	axes []axis // in the order of their keys, so that the order in the file plays no part
	seen datafile.Once

	optionsReplaceMix bool // as in a sweep folder of format version 1
}

// axis is one key that varies: over its choices, or else from low to high.
type axis struct {
	key        string
	choices    []value
	low, high  float64
	log, whole bool
}

// value is a key's value, in its standard spelling and as a layer of a config.
type value struct {
	text  string
	layer configs.Layer
}

func texts(point []value) []string {
	all := make([]string, len(point))
	for i, v := range point {
		all[i] = v.text
	}
	return all
}

// read adds the keys under a Map, which may be nested or dotted.
func (s *space) read(prefix string, n *datafile.Node) error {
	for _, child := range n.Children {
		key := prefix + strings.TrimSpace(child.Key)
		var err error
		if isGroup(key, child) {
			err = s.read(key+".", child)
		} else {
			err = s.addAxis(key, child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isGroup reports whether n holds further keys, as ppo does, and not the values of one.
func isGroup(key string, n *datafile.Node) bool {
	if n.Kind != datafile.Map || len(n.Children) == 0 || isAmong(key, configs.Names()) {
		return false
	}
	return !slices.ContainsFunc(n.Children, func(child *datafile.Node) bool { return isAmong(child.Key, forms) })
}

func isAmong(name string, choices []string) bool {
	_, err := input.Choice(name, choices)
	return err == nil
}

// keyName returns a key's own spelling, if it can vary.
func (s *space) keyName(key string) (string, error) {
	if why, fixed := fixedKeys[input.Fold(key)]; fixed {
		return "", fmt.Errorf("%s cannot vary, because %s", key, why)
	}
	if strings.HasPrefix(input.Fold(key), rulePrefix) {
		_, option, _ := strings.Cut(key, ".")
		d, err := env.Lookup(s.base.Game)
		if err != nil {
			return "", err
		}
		for _, o := range d.Options() {
			if input.Fold(o.Name) == input.Fold(option) {
				option = o.Name
			}
		}
		return rulePrefix + option, nil // the game refuses an unknown one by name
	}
	i, err := input.Choice(key, configs.Names())
	if err != nil {
		return "", new(configs.Layer).Set(key, "0") // whose error also knows a rule option for one
	}
	return configs.Names()[i], nil
}

func (s *space) addAxis(key string, n *datafile.Node) error {
	name, err := s.keyName(key)
	if err != nil {
		return n.Errorf("%w", err)
	}
	a := axis{key: name}
	if err := s.seen.Add(a.key, n); err != nil {
		return err
	}
	if len(s.axes) == maxKeys {
		return n.Errorf("too many keys vary: the limit is %d", maxKeys)
	}
	form := choicesForm
	if n.Kind == datafile.Map {
		if len(n.Children) != 1 {
			return n.Errorf("%s takes a list, or exactly one of %s", a.key, strings.Join(forms, ", "))
		}
		n = n.Children[0]
		form, err = oneOf(forms...)(n.Key)
		if err != nil {
			return n.Errorf("%s: %w", a.key, err)
		}
	}
	a.log = form == logUniformForm
	if form == choicesForm {
		err = s.readChoices(&a, n)
	} else {
		err = s.readRange(&a, n)
	}
	s.axes = append(s.axes, a)
	slices.SortFunc(s.axes, func(a, b axis) int { return cmp.Compare(a.key, b.key) })
	return err
}

func (s *space) readChoices(a *axis, n *datafile.Node) error {
	list, err := items(n, a.key, maxSettings, "[1, 2]; a single value goes under config")
	if err != nil {
		return err
	}
	for _, item := range list {
		v, err := s.value(a.key, *item)
		if err != nil {
			return err
		}
		if slices.Contains(texts(a.choices), v.text) {
			return item.Errorf("%s has %s twice", a.key, input.Quote(v.text))
		}
		a.choices = append(a.choices, v)
	}
	return nil
}

func (s *space) readRange(a *axis, n *datafile.Node) error {
	ends, err := items(n, a.key+": "+n.Key, 2, "[low, high]")
	if err != nil {
		return err
	}
	for i, dst := range []*float64{&a.low, &a.high}[:len(ends)] {
		*dst, err = input.Float(ends[i].Text, -1e15, 1e15)
		if err != nil {
			return ends[i].Errorf("%s: %w", a.key, err)
		}
		if _, err := s.value(a.key, *ends[i]); err != nil {
			return err
		}
	}
	switch {
	case len(ends) < 2 || a.low >= a.high:
		return n.Errorf("%s: %s takes [low, high], with low under high", a.key, n.Key)
	case a.log && a.low <= 0:
		return n.Errorf("%s: %s needs a low end above 0", a.key, n.Key)
	}
	// A key that takes both ends but not a fraction between them takes whole numbers.
	fraction := a.low + min(a.high-a.low, 1)/2
	_, err = s.value(a.key, datafile.Node{Kind: datafile.Scalar, Text: input.FormatFloat(fraction)})
	a.whole = err != nil
	return nil
}

// value reads n as a config file's value of the key.
func (s *space) value(key string, n datafile.Node) (v value, err error) {
	n.Key = key
	if n.Kind == datafile.Map {
		return v, n.Errorf("%s: a choice must be a value, or a list of values", key)
	}
	v.layer, err = configs.FromNode(&datafile.Node{Kind: datafile.Map, Children: []*datafile.Node{&n}})
	if err != nil {
		return v, err
	}
	option, isRule := strings.CutPrefix(key, rulePrefix)
	if isRule { // it joins the shared rules, where a file's would replace them
		v.layer = configs.Layer{Options: v.layer.Options}
	}
	c, err := s.config(v)
	if err != nil {
		return v, n.Errorf("%w", err)
	}
	if !isRule {
		i := slices.Index(configs.Names(), key)
		v.text = strings.ReplaceAll(c.Keys()[i].Value, "\n", ", ")
		return v, nil
	}
	table, err := c.FirstTable()
	if err != nil {
		return v, n.Errorf("%w", err)
	}
	v.text = cmp.Or(table.Spec().Rules[option], v.layer.Options[option])
	return v, nil
}

// config lays values over the shared config.
func (s *space) config(point ...value) (training.Config, error) {
	var stack configs.Stack
	if err := stack.Flags.Set("game", s.base.Game); err != nil {
		return training.Config{}, err
	}
	for _, v := range point {
		stack.Files = append(stack.Files, v.layer)
		stack.Flags.Options = stack.Flags.Options.With(v.layer.Options)
	}
	base := s.base
	if s.optionsReplaceMix && len(stack.Flags.Options) > 0 {
		base.Tables = nil
	}
	c, err := stack.Config(func(string) (training.Config, error) { return base, nil })
	c.ListDecisionFolders()
	return c, err
}
