package configs

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/viper"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/training"
)

// DefaultGame is played when nothing names another.
const DefaultGame = "trash"

// VariablePrefix begins the name of each of our environment variables.
const VariablePrefix = "TRASHGYM_"

// Variable returns the environment variable of a key or flag, like TRASHGYM_PPO_BATCH.
func Variable(key string) string {
	return VariablePrefix + strings.ToUpper(strings.NewReplacer(".", "_", "-", "_").Replace(key))
}

// Stack holds the layers over a game's own config. Each beats those before it.
type Stack struct {
	Files     []Layer
	Variables bool // whether TRASHGYM_* variables count
	Flags     Layer
	// OptionsReplaceMix gives the meaning that a sweep folder of format version 1 has: where there are
	// rule options, a mix of tables is dropped.
	OptionsReplaceMix bool
}

// FollowInit puts the game and the tables of the policy file that init names under all the layers.
// It reports whether those tables count, which they do unless a layer has its own.
func (s *Stack) FollowInit(open func(name string) (*agents.Ref, error)) (bool, error) {
	v := s.viper()
	name, game := strings.TrimSpace(v.GetString("init")), v.GetString("game")
	ownTables := slices.ContainsFunc(s.Files, func(l Layer) bool { return l.Tables != nil })
	if name == "" || game != "" && ownTables {
		return false, nil
	}
	ref, err := open(name)
	if err != nil {
		return false, fmt.Errorf("init: %w", err)
	} else if own, _ := agents.InferGame("", nil, ref); own == "" {
		return false, nil
	}
	p, err := ref.Policy("")
	if err != nil {
		return false, fmt.Errorf("init: %w", err)
	}
	info := p.Info()
	if d, err := env.Lookup(game); err == nil && d.ID != info.Game { // the trainer says that it does not fit
		return false, nil
	}
	s.Files = append([]Layer{{Tables: info.TypedTables(), values: map[string]any{"game": info.Game}}}, s.Files...)
	return !ownTables, nil
}

// Idle returns a warning for each key that the stack sets to no effect in c. A file may repeat a value
// of the base for the sake of listing every key, so that does not count.
func (s Stack) Idle(c, base training.Config) (warnings []string) {
	idle, all, usual := c.Idle(), s.viper(), base.Keys()
	s.Files = nil
	typed := s.viper()
	for i, k := range c.Keys() {
		meant := typed.IsSet(k.Name) || all.IsSet(k.Name) && (k.Value != usual[i].Value || k.Name == "net.hidden")
		if reason := idle[k.Name]; reason != "" && meant {
			warnings = append(warnings, fmt.Sprintf("%s has no effect: %s", k.Name, reason))
		}
	}
	return warnings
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
	c.Rules, c.Tables = nil, s.tables(over(c.Tables, c.Rules))
	if len(c.Tables) <= 1 {
		c.Rules, c.Tables = first(c.Tables), nil
	}
	return c, s.checkVariables()
}

// IsMix reports whether the stack names more than one table.
func (s Stack) IsMix() bool { return len(s.tables(nil)) > 1 }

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
		if s.OptionsReplaceMix && len(l.Options) > 0 && (len(tables) > 1 || l.Tables != nil) {
			tables = nil
		}
		tables = over(tables, l.Options)
	}
	return tables
}

// over lays options over each table. No table at all stands for the usual one.
func over(tables []env.Rules, options env.Rules) []env.Rules {
	if len(options) == 0 {
		return tables
	}
	laid := make([]env.Rules, max(1, len(tables)))
	copy(laid, tables)
	for i := range laid {
		laid[i] = laid[i].With(options)
	}
	return laid
}

// variables returns the TRASHGYM_* variables that count, by the rest of the name in lower case.
func (s Stack) variables() map[string]string {
	set := map[string]string{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if rest, ours := strings.CutPrefix(name, VariablePrefix); ours && s.Variables && value != "" {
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
	for _, name := range slices.Sorted(maps.Keys(s.variables())) {
		if group, _, _ := strings.Cut(name, "_"); isGroup(group) && !IsKeyVariable(Variable(name)) {
			return input.Errorf("variable %s is not known%s", Variable(name), SuggestVariable(Variable(name)))
		}
	}
	return nil
}

// IsKeyVariable reports whether a variable sets a config key or a rule option.
func IsKeyVariable(variable string) bool {
	return strings.HasPrefix(variable, Variable(rulesKey)+"_") || slices.ContainsFunc(Names(), func(key string) bool { return Variable(key) == variable })
}

var quotedKey = regexp.MustCompile(`"[a-z0-9_.]+"`)

// SuggestVariable ends a message about an unknown variable, with what may have been meant.
func SuggestVariable(variable string) string {
	key := strings.ToLower(strings.TrimPrefix(variable, VariablePrefix))
	if group, rest, _ := strings.Cut(key, "_"); isGroup(group) {
		key = group + "." + rest
	}
	return quotedKey.ReplaceAllStringFunc(training.SuggestKey(key), func(key string) string { return `"` + Variable(key[1:]) })
}
