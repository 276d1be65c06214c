package configs

import (
	"maps"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// The keys that are not a training.Key.
const (
	rulesKey  = "rules"
	tablesKey = "tables"
)

// Layer is what one source says. The zero value says nothing.
type Layer struct {
	// Options are single rule options. Those of flags are laid over every table below.
	// Those of a file are its rules, which are part of its own tables.
	Options env.Rules

	values map[string]any // each key's checked text, and under "tables" a []env.Rules
}

func (l *Layer) put(key string, value any) {
	if l.values == nil {
		l.values = map[string]any{}
	}
	l.values[key] = value
}

// SetTables makes l replace the tables of the layers below, with these under its options.
func (l *Layer) SetTables(tables []env.Rules) { l.put(tablesKey, over(tables, l.Options)) }

// Set records a value as a person would type it. The key is a config key, or "rules.OPTION".
func (l *Layer) Set(key, value string) error {
	if option, ok := cutRules(key); ok {
		if strings.TrimSpace(value) == "" {
			return blankRule(option)
		}
		l.Options = l.Options.With(env.Rules{option: value})
		return nil
	}
	name, err := keyName(key)
	if err != nil {
		return err
	}
	if name == rulesKey || name == tablesKey {
		return input.Errorf("%s takes more than one value: set an option like rules.players, or use a config file", name)
	}
	if name == "game" && strings.TrimSpace(value) == "" {
		return input.Errorf("game is blank, which is ambiguous: name a game, or leave it out")
	}
	if err := new(training.Config).Set(name, value); err != nil {
		return err
	}
	l.put(name, value)
	return nil
}

// blankRule is the error of a rule option that has no value.
func blankRule(option string) error {
	return input.Errorf("rule %s is blank, which is ambiguous: give it a value (an empty set is \"none\"), or leave it out for the default", input.Quote(option))
}

// Table returns the part of l that names the game and its rules, and the keys of the rest.
func (l Layer) Table() (table Layer, rest []string) {
	for _, key := range slices.Sorted(maps.Keys(l.values)) {
		if key == "game" || key == tablesKey {
			table.put(key, l.values[key])
		} else {
			rest = append(rest, key)
		}
	}
	return table, rest
}

func cutRules(key string) (option string, ok bool) {
	group, option, ok := strings.Cut(key, ".")
	return option, ok && input.Fold(group) == rulesKey
}

// Names lists the config keys that take a single value.
func Names() []string {
	var names []string
	for _, k := range new(training.Config).Keys() {
		names = append(names, k.Name)
	}
	return names
}

// isGroup reports whether key is the first part of keys like "ppo.batch".
func isGroup(key string) bool {
	return slices.ContainsFunc(Names(), func(name string) bool {
		return strings.HasPrefix(input.Fold(name), input.Fold(key)+".")
	})
}

// keyName returns a key's own spelling.
func keyName(key string) (string, error) {
	names := append(Names(), rulesKey, tablesKey)
	i, err := input.Choice(key, names)
	if err == nil {
		return names[i], nil
	}
	for _, d := range env.Definitions() {
		for _, o := range d.Options() {
			if input.Fold(o.Name) == input.Fold(key) {
				return "", input.Errorf("%s is a rule option, not a config key; the key is \"rules.%s\"", input.Quote(key), o.Name)
			}
		}
	}
	return "", input.Errorf("config key %s is not known%s", input.Quote(key), training.SuggestKey(key))
}

// Has reports whether the layer sets a config key.
func (l Layer) Has(key string) bool { return l.values[key] != nil }
