package sweep

import (
	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
)

// section holds a Map's values by their keys' own spelling. A key that was left out has a Null node.
type section map[string]*datafile.Node

func fields(n *datafile.Node, keys ...string) (section, error) {
	if n.Kind != datafile.Map && n.Kind != datafile.Null {
		return nil, n.Errorf("%s must hold keys with values, indented under it", n.Key)
	}
	s := section{}
	for _, key := range keys {
		s[key] = &datafile.Node{Key: key, File: n.File}
	}
	for _, child := range n.Children {
		i, err := input.Choice(child.Key, keys)
		if err != nil {
			return nil, child.Errorf("key %w", err)
		}
		s[keys[i]] = child
	}
	return s, nil
}

// scalar parses the value of a key into dst, if it has one.
func scalar[T any](n *datafile.Node, dst *T, parse func(string) (T, error)) error {
	switch {
	case n.Kind == datafile.Null && n.Line > 0:
		return n.Errorf("%s is blank: give it a value, or leave it out for the default", n.Key)
	case n.Kind == datafile.Null:
		return nil
	case n.Kind != datafile.Scalar:
		return n.Errorf("%s takes a single value", n.Key)
	}
	value, err := parse(n.Text)
	if err != nil {
		return n.Errorf("%s: %w", n.Key, err)
	}
	*dst = value
	return nil
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		i, err := input.Choice(text, choices)
		return choices[i], err
	}
}

func count(most int) func(string) (int, error) {
	return func(text string) (int, error) { return input.Int(text, 1, most) }
}

// items returns the entries of a list of 1 to most, or an error that shows an example of one.
func items(n *datafile.Node, name string, most int, example string) ([]*datafile.Node, error) {
	if n.Kind != datafile.List || len(n.Children) == 0 {
		return nil, n.Errorf("%s must be a list, like %s", name, example)
	}
	if len(n.Children) > most {
		return nil, n.Errorf("%s has %d entries; the limit is %d", name, len(n.Children), most)
	}
	for _, item := range n.Children {
		if item.Kind == datafile.Null {
			return nil, item.Errorf("%s has an empty entry", name)
		}
		if err := input.ListItem(item.Text); err != nil {
			return nil, item.Errorf("%s: %w", name, err)
		}
	}
	return n.Children, nil
}
