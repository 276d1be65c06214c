package balance

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Variant is the game under other rules.
type Variant struct {
	Name string
	Game env.Game
}

// ParseVariant lays some options over the rules of a game, which is given by its ID.
// The text is like "players=3 redraw=immediate", or else the path of a config file with one set of rules.
func ParseVariant(text, game string, rules env.Rules) (Variant, error) {
	var options env.Rules
	var err error
	if strings.Contains(text, "=") {
		options, err = parseOptions(text)
	} else {
		options, err = readOptions(text, game)
	}
	if err != nil {
		return Variant{}, err
	}
	g, err := env.New(game, rules.With(options))
	return Variant{Name: text, Game: g}, err
}

func parseOptions(text string) (env.Rules, error) {
	const advice = `put quotes around a value that has spaces, as in "players=3 deck='trash_1,20,0; repair,4,2'"`
	words, err := input.Words(text)
	if err != nil {
		return nil, input.Errorf("a quote is not closed; %s", advice)
	}
	var layer configs.Layer
	for _, word := range words {
		key, value, ok := strings.Cut(word, "=")
		if !ok || key == "" {
			return nil, input.Errorf("%s is not of the form key=value; %s", input.Quote(word), advice)
		}
		if err := layer.Set("rules."+key, value); err != nil {
			return nil, err
		}
	}
	return layer.Options, nil
}

func readOptions(path, game string) (env.Rules, error) {
	file, err := configs.ReadFile(path)
	if err != nil {
		return nil, err
	}
	table, _ := file.Table()
	stack := configs.Stack{Files: []configs.Layer{table}}
	named, options, err := stack.Table()
	switch {
	case err != nil:
		return nil, err
	case named != "" && named != game:
		return nil, input.Errorf("it is for %s, not %s", named, game)
	case stack.IsMix():
		return nil, input.Errorf("it has a mix of tables, and a variant is one set of rules: give each as a variant")
	case len(options) == 0:
		return nil, input.Errorf("it has no rules, so it changes nothing: list them under the key %q", "rules")
	}
	return options, nil
}

// ruleChanges lists the rules that differ between two tables, like "players is 4, not 2".
func ruleChanges(from, to env.Rules) []string {
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(to)) {
		if to[name] != from[name] {
			changed = append(changed, fmt.Sprintf("%s is %s, not %s", name, to[name], from[name]))
		}
	}
	return changed
}
