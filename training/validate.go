package training

import (
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

const maxTables = 256

// Validate returns an error that names the first setting with which no run can start.
func (c *Config) Validate() error {
	for _, k := range new(*c).Keys() { // a copy, since setting tidies a value
		if err := k.set(k.Value); err != nil {
			return err
		}
	}
	fit := c.fitConfig()
	if fit.Minibatch > fit.Batch {
		return input.Errorf("%s.minibatch (%d) must not be over %[1]s.batch (%[3]d)", c.method(), fit.Minibatch, fit.Batch)
	}
	if err := c.checkImitate(); err != nil {
		return err
	}
	if c.imitatesFiles() && c.replicas() > 1 {
		return input.Errorf("replicas play games of their own, and a run that imitates a file plays none: set replicas to 1")
	}
	if c.Loss != "" && c.method() == byDMC {
		return input.Errorf("loss replaces that of ppo, and this run's algorithm is dmc: remove one of the two keys")
	}
	families, err := c.families()
	if err != nil {
		return err
	}
	if err := c.checkLeague(families); err != nil {
		return err
	}
	if len(c.critic()) > 0 && !env.Has(families[0].Example, env.ShowsAllSeats) {
		return input.Errorf(`critic.hidden: a critic needs what the other seats see, and the program of %s does not list "observe" among its "extras"`, c.Game)
	}
	if c.Init != "" { // the size of that policy is checked once it is read
		return nil
	}
	return c.checkSize(c.shape(families[0].Example.Spec()))
}

// checkLeague refuses opponents where no table has a side for them.
func (c *Config) checkLeague(families []*env.Family) error {
	hasRivals := func(f *env.Family) bool { return f.Example.Spec().Sides() > 1 }
	if c.Rewards.Center || slices.ContainsFunc(families, hasRivals) { // a stored run took the seats for rivals
		return nil
	}
	const oneSide = "%s: %s has one side, so the policy plays every seat and has nobody to play against; %s"
	switch {
	case len(c.League.Opponents) > 0:
		return input.Errorf(oneSide, "league.opponents", c.Game, "eval --partner seats an agent beside it")
	case c.League.Past > 0:
		return input.Errorf(oneSide, "league.past", c.Game, "set it to 0")
	}
	return nil
}

// TableRules returns the rules, as typed, of each table that is trained on.
func (c *Config) TableRules() []env.Rules {
	if len(c.Tables) == 0 {
		return []env.Rules{c.Rules}
	}
	tables := make([]env.Rules, len(c.Tables))
	for i, table := range c.Tables {
		tables[i] = table.With(c.Rules)
	}
	return tables
}

func (c *Config) families() ([]*env.Family, error) {
	tables := c.TableRules()
	if len(tables) > maxTables {
		return nil, input.Errorf("tables has %d entries; the limit is %d", len(tables), maxTables)
	}
	families := make([]*env.Family, len(tables))
	for i, rules := range tables {
		var err error
		if families[i], err = env.NewFamily(c.Game, rules); err != nil {
			if len(tables) > 1 {
				err = fmt.Errorf("tables, entry %d: %w", i+1, err)
			}
			return nil, err
		}
	}
	return families, nil
}

// FirstRules returns the rules of [Config.FirstTable], as they would be typed.
func (c *Config) FirstRules() env.Rules {
	rules := c.TableRules()[0]
	if g, err := c.FirstTable(); err == nil && rules.Drawn() {
		return g.Spec().Rules.Brief(c.Game)
	}
	return rules
}

// IsMix reports whether a run trains at more tables than that one.
func (c *Config) IsMix() bool { return len(c.Tables) > 1 || c.TableRules()[0].Drawn() }

// FirstTable returns the game at which a run is measured. Of rules that are drawn it is one example.
func (c *Config) FirstTable() (env.Game, error) {
	f, err := env.NewFamily(c.Game, c.TableRules()[0])
	if err != nil {
		return nil, err
	}
	return f.Example, nil
}
