package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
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
		_, notKey := input.Choice(key, configs.Names())
		isForm := func(n *datafile.Node) bool { _, err := input.Choice(n.Key, forms); return err == nil }
		read := s.addAxis
		if child.Kind == datafile.Map && len(child.Children) > 0 && notKey != nil && !slices.ContainsFunc(child.Children, isForm) {
			key, read = key+".", s.read
		}
		if err := read(key, child); err != nil {
			return err
		}
	}
	return nil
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

func (s *space) addAxis(key string, n *datafile.Node) (err error) {
	var a axis
	if a.key, err = s.keyName(key); err != nil {
		return n.Errorf("%w", err)
	}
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
		if form, err = oneOf(forms...)(n.Key); err != nil {
			return n.Errorf("%s: %w", a.key, err)
		}
	}
	if a.log = form == logUniformForm; form == choicesForm {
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
		if *dst, err = input.Float(ends[i].Text, -1e15, 1e15); err != nil {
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
	_, err = s.value(a.key, datafile.Node{Kind: datafile.Scalar, Text: input.FormatFloat(a.low + min(a.high-a.low, 1)/2)})
	a.whole = err != nil
	return nil
}

// value reads n as a config file's value of the key.
func (s *space) value(key string, n datafile.Node) (v value, err error) {
	if n.Key = key; n.Kind == datafile.Map {
		return v, n.Errorf("%s: a choice must be a value, or a list of values", key)
	}
	if v.layer, err = configs.FromNode(&datafile.Node{Kind: datafile.Map, Children: []*datafile.Node{&n}}); err != nil {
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
		keys := c.Keys()
		v.text = strings.ReplaceAll(keys[slices.Index(configs.Names(), key)].Value, "\n", ", ")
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
	return stack.Config(func(string) (training.Config, error) { return base, nil })
}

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
			return nil, fmt.Errorf("only %d unlike settings turn up, not %d: draw fewer samples, or use \"search: grid\"", len(points), samples)
		}
		point := make([]value, len(s.axes))
		for i, a := range s.axes {
			point[i] = a.draw(&chance)
		}
		if id := fmt.Sprintf("%q", texts(point)); !drawn[id] {
			drawn[id], points = true, append(points, point)
		}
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
			return nil, fmt.Errorf("the grid has more settings than the limit of %d; \"search: random\" can sample it", maxSettings)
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
