package configs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
)

// addRule stores a value as text: a list as "a, b", and a list of rows as "a, b; c, d",
// where a row with keys is "key=a, other=b".
func addRule(rules env.Rules, option string, n *datafile.Node) error {
	n, err := spellDraws(n)
	if err != nil {
		return err
	}
	if n.Kind == datafile.Map && option == "" {
		return nil // "rules: {}"
	} else if n.Kind == datafile.Map || n.Kind == datafile.Null {
		return n.Errorf("%w", blankRule(option))
	}
	items, flat := texts(n)
	switch {
	case n.Kind != datafile.List:
		rules[option] = n.Text
	case flat && !slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, ",") && item[0] != '{' }):
		rules[option] = strings.Join(items, ", ")
	default:
		for i, row := range n.Children {
			if cells, flat := texts(row); !flat {
				return row.Errorf("rule %s: a row must hold plain values", input.Quote(option))
			} else if len(cells) > 0 {
				items[i] = strings.Join(cells, ", ")
			}
		}
		rules[option] = strings.Join(items, "; ")
	}
	return nil
}

// texts returns the text of each child, after "key=" in a Map, and whether all are scalars.
func texts(n *datafile.Node) (items []string, flat bool) {
	flat = true
	for _, child := range n.Children {
		flat = flat && child.Kind == datafile.Scalar
		if n.Kind == datafile.Map {
			items = append(items, child.Key+"="+child.Text)
		} else {
			items = append(items, child.Text)
		}
	}
	return items, flat
}

// isDraw reports whether n is like {uniform: [0, 4]}.
func isDraw(n *datafile.Node) bool {
	return n.Kind == datafile.Map && len(n.Children) == 1 && slices.Contains([]string{"choices", "uniform", "loguniform"}, input.Fold(n.Children[0].Key))
}

// spellDraws returns a copy of n in which each draw is a scalar, as [env.Rules.Drawn] knows it.
func spellDraws(n *datafile.Node) (_ *datafile.Node, err error) {
	spelt := *n
	if !isDraw(n) {
		spelt.Children = make([]*datafile.Node, len(n.Children))
		for i, child := range n.Children {
			if spelt.Children[i], err = spellDraws(child); err != nil {
				return nil, err
			}
		}
		return &spelt, nil
	}
	list := n.Children[0]
	form, values := input.Fold(list.Key), make([]string, len(list.Children))
	if list.Kind != datafile.List || form == "loguniform" {
		return nil, n.Errorf("a rule is drawn by {choices: [a, b]} or {uniform: [low, high]}")
	}
	for i, item := range list.Children {
		one := env.Rules{}
		if err := addRule(one, form, item); err != nil {
			return nil, err
		}
		values[i] = one[form]
		if one.Drawn() || strings.ContainsAny(values[i], "{}") {
			return nil, item.Errorf("a draw holds plain values")
		}
		if err := input.ListItem(values[i]); err != nil {
			return nil, item.Errorf("%w", err)
		}
		if strings.ContainsAny(values[i], ",\"\n") {
			values[i] = `"` + strings.ReplaceAll(values[i], `"`, `""`) + `"`
		}
	}
	spelt.Kind, spelt.Text, spelt.Children = datafile.Scalar, fmt.Sprintf("{%s: [%s]}", form, strings.Join(values, ", ")), nil
	return &spelt, nil
}
