package configs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/viper"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/training"
)

// DefaultGame is played when nothing names another.
const DefaultGame = "trash"

// Stack holds the layers over a game's own config. Each beats those before it.
type Stack struct {
	Files     []Layer
	Variables bool // whether TRASHGYM_* variables count
	Flags     Layer
}

// viper layers the keys and the tables. Its errors are for bad arguments, which these are not.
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

// Config lays the stack over the config that base gives for the game. It does not validate the
// whole, so the caller may change it further.
func (s Stack) Config(base func(game string) (training.Config, error)) (training.Config, error) {
	d, err := env.Lookup(cmp.Or(s.viper().GetString("game"), DefaultGame))
	if err != nil {
		return training.Config{}, err
	}
	c, err := base(d.ID)
	if err != nil {
		return c, err
	}
	return s.layOver(c, d.ID)
}

func (s Stack) layOver(c training.Config, game string) (_ training.Config, err error) {
	v := s.viper()
	v.Set("game", game)
	if c.Imitate == "" && v.GetString("imitate") != "" {
		const enoughForACopy = 5_000_000 // where a game's own steps are for learning from nothing
		c.Steps = min(c.Steps, enoughForACopy)
	}
	for _, k := range c.Keys() {
		v.SetDefault(k.Name, k.Value)
		if text := v.GetString(k.Name); text != k.Value {
			if err := c.Set(k.Name, text); err != nil { // the other layers are checked already
				return c, fmt.Errorf("%s: %w", Variable(k.Name), err)
			}
		}
	}
	v.SetDefault(tablesKey, over(c.Tables, c.Rules))
	if c.Rules, c.Tables = nil, s.tables(v); len(c.Tables) <= 1 {
		c.Rules, c.Tables = first(c.Tables), nil
	}
	if s.Variables {
		err = checkVariables()
	}
	return c, err
}

// Game returns the game as the highest layer names it, or "". That may be a command, which the caller
// starts before it asks for more.
func (s Stack) Game() string { return strings.TrimSpace(s.viper().GetString("game")) }

// HasTables reports whether a layer gives whole tables, and not only options to lay over them.
func (s Stack) HasTables() bool { return s.viper().IsSet(tablesKey) }

// IsMix reports whether the stack names more than one table.
func (s Stack) IsMix() bool { return len(s.tables(s.viper())) > 1 }

// Table returns the ID of the game that the stack names, or "", and its rules, or nil.
// Of a mix of tables it takes the first.
func (s Stack) Table() (game string, rules env.Rules, err error) {
	v := s.viper()
	if rules = first(s.tables(v)); !v.IsSet("game") {
		return "", rules, nil
	}
	d, err := env.Lookup(v.GetString("game"))
	return d.ID, rules, err
}

// tables returns those of the highest layer that has any, under the options of variables and flags.
func (s Stack) tables(v *viper.Viper) []env.Rules {
	tables, _ := v.Get(tablesKey).([]env.Rules)
	if s.Variables {
		tables = over(tables, ruleVariables())
	}
	return over(tables, s.Flags.Options)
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

func first(tables []env.Rules) env.Rules {
	if len(tables) == 0 || len(tables[0]) == 0 {
		return nil
	}
	return tables[0]
}

// FollowInit puts the game and the tables of the policy file that init names, or else imitate, under all the layers.
// It reports whether those tables count, which they do unless a layer has its own.
func (s *Stack) FollowInit(open func(name string) (*agents.Ref, error)) (bool, error) {
	v := s.viper()
	key, game := "init", v.GetString("game")
	c := training.Config{Imitate: strings.TrimSpace(v.GetString("imitate"))}
	c.ListDecisionFolders()
	if v.GetString(key) == "" && c.DecisionFiles() == nil {
		key = "imitate"
	}
	name := strings.TrimSpace(v.GetString(key))
	ownTables := s.HasTables()
	if name == "" || game != "" && ownTables {
		return false, nil
	}
	ref, err := open(name)
	if err != nil {
		return false, fmt.Errorf("%s: %w", key, err)
	} else if own, _ := agents.InferGame("", nil, ref); own == "" {
		return false, nil
	}
	p, err := ref.Policy("")
	if err != nil {
		return false, fmt.Errorf("%s: %w", key, err)
	}
	info := p.Info()
	if d, err := env.Lookup(game); err == nil && d.ID != info.Game { // the trainer says that it does not fit
		return false, nil
	}
	policy := Layer{values: map[string]any{"game": info.Game, tablesKey: info.TypedTables()}}
	s.Files = append([]Layer{policy}, s.Files...)
	return !ownTables, nil
}

// CheckTyped refuses a key in the stack that belongs to another algorithm than those of all the configs.
func (s Stack) CheckTyped(all ...training.Config) (err error) {
	v := s.viper()
	for _, key := range Names() {
		if v.IsSet(key) && !slices.ContainsFunc(all, func(c training.Config) bool { err = c.CheckTyped(key); return err == nil }) {
			return err
		}
	}
	return nil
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
