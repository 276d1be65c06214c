package settings

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/viper"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// DefaultGame is played when nothing names another.
const DefaultGame = "trash"

const variablePrefix = "TRASHGYM_"

// Variable returns the environment variable of a key or flag, like TRASHGYM_PPO_BATCH.
func Variable(key string) string {
	return variablePrefix + strings.ToUpper(strings.NewReplacer(".", "_", "-", "_").Replace(key))
}

// Stack holds the layers over a game's own config. Each beats those before it.
type Stack struct {
	Files     []Layer
	Variables bool // whether TRASHGYM_* variables count
	Flags     Layer
}

// Config lays the stack over the config that base gives for the game. It does not validate the
// whole, so the caller may change it further.
func (s Stack) Config(base func(game string) (training.Config, error)) (training.Config, error) {
	v := s.viper()
	d, err := env.Lookup(cmp.Or(v.GetString("game"), DefaultGame))
	if err != nil {
		return training.Config{}, err
	}
	c, err := base(d.ID)
	if err != nil {
		return training.Config{}, err
	}
	for _, key := range Names() {
		if !v.IsSet(key) {
			continue
		}
		if err := c.Set(key, v.GetString(key)); err != nil { // the other layers are checked already
			return training.Config{}, fmt.Errorf("%s: %w", Variable(key), err)
		}
	}
	c.Game = d.ID
	if len(c.Rules) > 0 {
		c.Tables = []env.Rules{c.Rules}
	}
	c.Rules, c.Tables = nil, s.tables(c.Tables)
	if len(c.Tables) <= 1 {
		c.Rules, c.Tables = first(c.Tables), nil
	}
	return c, s.checkVariables()
}

// Table returns the ID of the game that the stack names, or "", and its rules, or nil.
// Of a mix of tables it takes the first.
func (s Stack) Table() (game string, rules env.Rules, err error) {
	rules = first(s.tables(nil))
	if game = s.viper().GetString("game"); game == "" {
		return "", rules, nil
	}
	d, err := env.Lookup(game)
	return d.ID, rules, err
}

func first(tables []env.Rules) env.Rules {
	if len(tables) == 0 || len(tables[0]) == 0 {
		return nil
	}
	return tables[0]
}

// viper settles which layer gives each key. Its errors are for bad arguments, which these are not.
func (s Stack) viper() *viper.Viper {
	v := viper.New()
	for _, file := range s.Files {
		_ = v.MergeConfigMap(maps.Clone(file.values)) // it rewrites the map that it is given
	}
	if s.Variables {
		for _, key := range Names() {
			_ = v.BindEnv(key, Variable(key))
		}
	}
	for key, value := range s.Flags.values {
		v.Set(key, value)
	}
	return v
}

// tables lays each layer's rules over the tables below. Viper would merge them key by key, and
// split an option like "cards.hodl" in two.
func (s Stack) tables(tables []env.Rules) []env.Rules {
	for _, l := range append(slices.Clone(s.Files), Layer{Options: s.ruleVariables()}, s.Flags) {
		if l.Tables != nil {
			tables = l.Tables
		}
		if len(l.Options) > 0 {
			if len(tables) > 1 {
				tables = nil
			}
			tables = []env.Rules{first(tables).With(l.Options)}
		}
	}
	return tables
}

// variables returns the TRASHGYM_* variables that count, by the rest of the name in lower case.
func (s Stack) variables() map[string]string {
	set := map[string]string{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if rest, ours := strings.CutPrefix(name, variablePrefix); ours && s.Variables && value != "" {
			set[strings.ToLower(rest)] = value
		}
	}
	return set
}

// ruleVariables reads TRASHGYM_RULES_PRESET and its like, in which two underscores stand for a dot.
func (s Stack) ruleVariables() env.Rules {
	rules := env.Rules{}
	for name, value := range s.variables() {
		if option, ok := strings.CutPrefix(name, rulesKey+"_"); ok {
			rules[strings.ReplaceAll(option, "__", ".")] = value
		}
	}
	return rules
}

// checkVariables refuses a misspelt variable in a group, like TRASHGYM_PPO_BACTH. Names outside
// the groups may have other uses.
func (s Stack) checkVariables() error {
	var valid []string
	for _, key := range Names() {
		valid = append(valid, Variable(key))
	}
	for _, name := range slices.Sorted(maps.Keys(s.variables())) {
		group, _, _ := strings.Cut(name, "_")
		if variable := Variable(name); isGroup(group) && !slices.Contains(valid, variable) {
			return input.Errorf("variable %s is not known%s", variable, input.Suggest(variable, valid))
		}
	}
	return nil
}
