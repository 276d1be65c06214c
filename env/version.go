package env

import "fmt"

// Version names a game as one program has it. Programs agree on a game's play and its
// observations if they agree on this.
type Version struct {
	Game   string `json:"game"`
	Layout int    `json:"layout_version"`
	Rules  int    `json:"rules_version"`
}

// Version returns this program's version of the game.
func (s Spec) Version() Version { return Version{s.ID, s.LayoutVersion, s.RulesVersion} }

// New is the function [New], but refuses a game of which this program has another version.
func (v Version) New(rules Rules) (Game, error) {
	g, err := New(v.Game, rules)
	if err != nil {
		return nil, err
	}
	if ours := g.Spec().Version(); v.Layout != ours.Layout || v.Rules != ours.Rules {
		return nil, fmt.Errorf("layout version %d and rules version %d of %s are asked for, and this program has %d and %d",
			v.Layout, v.Rules, ours.Game, ours.Layout, ours.Rules)
	}
	return g, nil
}
