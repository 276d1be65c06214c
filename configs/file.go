package configs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// ReadFile returns what a config file says.
func ReadFile(path string) (Layer, error) {
	root, err := datafile.Read(path)
	if err != nil {
		return Layer{}, err
	}
	return FromNode(root)
}

// FromNode returns what a Map of config keys says. Keys may be nested or dotted.
func FromNode(root *datafile.Node) (Layer, error) {
	var r fileReader
	if err := flatten(root, r.add); err != nil {
		return Layer{}, err
	}
	if r.tables != nil || r.layer.Options != nil {
		r.layer.SetTables(r.tables)
	}
	return r.layer, nil
}

// flatten calls visit with the dotted key of each value under a Map, but for Maps that hold more.
func flatten(root *datafile.Node, visit func(key string, n *datafile.Node) error) error {
	seen := datafile.Once{}
	var walk func(prefix string, n *datafile.Node) error
	walk = func(prefix string, n *datafile.Node) (err error) {
		for _, child := range n.Children {
			key := prefix + strings.TrimSpace(child.Key)
			if child.Kind == datafile.Map && len(child.Children) > 0 && !isDraw(child) {
				err = walk(key+".", child)
			} else if err = seen.Add(key, child); err == nil {
				err = visit(key, child)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return walk("", root)
}

type fileReader struct {
	layer  Layer // its Options are nil if the file has no rules, and empty for "rules: {}"
	tables []env.Rules
}

func (r *fileReader) add(key string, n *datafile.Node) error {
	option, isRule := cutRules(key)
	empty := n.Kind == datafile.Null || n.Kind == datafile.Map
	switch folded := input.Fold(key); {
	case isRule || folded == rulesKey && n.Kind == datafile.Map:
		if r.layer.Options == nil {
			r.layer.Options = env.Rules{}
		}
		return addRule(r.layer.Options, option, n)
	case folded == tablesKey:
		return r.addTables(n)
	case empty && (folded == rulesKey || isGroup(key)):
		return nil // a heading with nothing under it
	case folded == rulesKey || isGroup(key):
		return n.Errorf("%s must hold keys with values, indented under it", key)
	case strings.HasPrefix(folded, tablesKey+"."):
		return n.Errorf("tables must be a list of rule sets: start each with \"- \"")
	}
	name, err := keyName(key)
	if err != nil {
		return n.Errorf("%w", err)
	}
	text, err := keyText(name, n)
	if err == nil {
		err = r.layer.Set(name, text)
	}
	if err != nil {
		return n.Errorf("%w", err)
	}
	return nil
}

// keyText returns a key's value as it would be typed after --set.
func keyText(name string, n *datafile.Node) (text string, err error) {
	if n.Kind != datafile.List {
		return n.Text, nil
	}
	separator := new(training.Config).Keys()[slices.Index(Names(), name)].Separator()
	if _, flat := texts(n); separator == "" || !flat {
		return "", fmt.Errorf("%s cannot take this list", name)
	}
	for i, item := range n.Children {
		if item.Joined { // as it was typed, since 1,500 may be one number
			text += strings.TrimSuffix(separator, " ")
		} else if i > 0 {
			text += separator
		}
		text += item.Text
	}
	return text, nil
}

func (r *fileReader) addTables(n *datafile.Node) error {
	if n.Kind == datafile.Null {
		return nil
	}
	if n.Kind != datafile.List {
		return n.Errorf("tables must be a list of rule sets, like [{players: 2}, {players: 3}]")
	}
	r.tables = []env.Rules{}
	for _, table := range n.Children {
		if table.Kind != datafile.Map {
			return table.Errorf("each entry of tables must be a rule set, like {players: 3}")
		}
		rules := env.Rules{}
		if err := flatten(table, func(key string, n *datafile.Node) error { return addRule(rules, key, n) }); err != nil {
			return err
		}
		r.tables = append(r.tables, rules)
	}
	return nil
}
