package env

import "fmt"

// Version names a game as one program has it. Programs agree on a game's play and its
// observations if they agree on this.
type Version struct {
	Game   string `json:"game"`
	Layout int    `json:"layout_version"`
	Rules  int    `json:"rules_version"`
	Names  string `json:"names,omitempty"` // their [Names.Digest]
}

// Version returns this program's version of the game.
func (s Spec) Version() Version {
	return Version{s.ID, s.LayoutVersion, s.RulesVersion, s.Names().Digest()}
}

// New is the function [New], but refuses a game of which this program has another version.
func (v Version) New(rules Rules) (Game, error) {
	g, err := New(v.Game, rules)
	if err != nil {
		return nil, err
	}
	ours := g.Spec().Version()
	if v.Layout != ours.Layout || v.Rules != ours.Rules {
		return nil, fmt.Errorf("layout version %d and rules version %d of %s are asked for, and this program has %d and %d",
			v.Layout, v.Rules, ours.Game, ours.Layout, ours.Rules)
	}
	if v.Names != "" && v.Names != ours.Names {
		return nil, fmt.Errorf("this program has other names for the actions or inputs of %s, "+
			"or another order of them, than the one that asks: build both from the same source", ours.Game)
	}
	return g, nil
}
