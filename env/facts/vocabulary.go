// Package facts turns any JSON into a network's inputs, so that a game needs no encoder.
//
// A fact is a name and an amount, like hand[]=dragon 2 or life.me 11. A [Vocabulary] says how each path
// of the JSON is read, and which rows of the network each name has. docs/facts.md gives the rule, which
// exported source follows too.
package facts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// Version is that of the rule. It rises when the same JSON and vocabulary would give other inputs.
const Version = 1

// The limits.
const (
	MaxRows        = 1 << 14 // for views, and as many for moves
	MaxNamesOfPath = 1024
	MaxDepth       = 32
	MaxValues      = 100_000 // in a view or a move
	MaxText        = 256     // bytes; a longer string or key gives no fact
	MaxNumber      = 1e9     // one of this size or more is a time or an ID, and gives no fact
)

// An amount fills up to so many rows, like a thermometer. The last of them goes on to lastLevel.
const (
	levels    = 8
	lastLevel = 4
)

// Vocabulary is what a policy knows of a game's JSON. It is immutable.
type Vocabulary struct {
	Version int     `json:"version"`
	View    Lexicon `json:"view"`  // its rows are the network's inputs
	Moves   Lexicon `json:"moves"` // and these are its head's
}

// Lexicon is a vocabulary's half for views, or that for moves.
type Lexicon struct {
	Paths map[string]Path    `json:"paths"` // one that is not here is read as [Unknown]
	Facts map[string][]int32 `json:"facts"` // by name, the row of each level
	Rows  int                `json:"rows"`
}

// Path says how the values at one place in the JSON are read.
type Path struct {
	// Ignored is why it gives no facts, or "".
	Ignored string `json:"ignored,omitempty"`

	// Usual is the name of a large list or object that never changed in a survey, like a table of rules.
	// It gives facts only when it is otherwise.
	Usual string `json:"usual,omitempty"`

	// Unit is the number that fills one level; 0 counts as 1. With Named, a whole number is a name too.
	Unit  float64 `json:"unit,omitempty"`
	Named bool    `json:"named,omitempty"`

	// A list gives its first Positions items by their place, and with Summed all of them together. Unless it
	// has a fixed Length, it also gives its length, in LengthUnit, and with Last its last item.
	Positions  int     `json:"positions,omitempty"`
	Summed     bool    `json:"summed,omitempty"`
	Last       bool    `json:"last,omitempty"`
	Length     int     `json:"length,omitempty"`
	LengthUnit float64 `json:"length_unit,omitempty"`

	// Keyless is set for an object whose keys are IDs. Its values are summed, as a list's are.
	Keyless bool `json:"keyless,omitempty"`

	// With Whole, a list or an object is one name too, but for the keys in Omit.
	Whole bool     `json:"whole,omitempty"`
	Omit  []string `json:"omit,omitempty"`
}

// Unknown is how a path is read that no survey has met.
var Unknown = Path{Named: true, Summed: true}

func (l *Lexicon) path(name string) Path {
	if p, ok := l.Paths[name]; ok {
		return p
	}
	return Unknown
}

// Validate checks a vocabulary from a file, for a network with so many inputs and rows for moves.
func (v *Vocabulary) Validate(inputs, moveRows int) error {
	if v.Version != Version {
		return fmt.Errorf("its facts follow version %d of the rule, and this program knows version %d", v.Version, Version)
	}
	return cmp.Or(v.View.validate(inputs), v.Moves.validate(moveRows))
}

func (l *Lexicon) validate(rows int) error {
	if l.Rows < 0 || l.Rows > rows {
		return fmt.Errorf("its facts have %d rows, and its network %d", l.Rows, rows)
	}
	for name, own := range l.Facts {
		if len(own) == 0 || len(own) > levels || slices.Min(own) < 0 || int(slices.Max(own)) >= l.Rows {
			return fmt.Errorf("its fact %.80q has the rows %.80s, of %d", name, fmt.Sprint(own), l.Rows)
		}
	}
	for name, p := range l.Paths {
		if p.Unit < 0 || p.LengthUnit < 0 || p.Positions < 0 || p.Length < 0 {
			return fmt.Errorf("its path %.80q has a number below 0", name)
		}
	}
	return nil
}

// News is what a [Reader] has met that its vocabulary has no rows for.
type News struct {
	View, Moves []Met
	Facts       int      // how many it has read, with rows or without
	Resized     []string // the lists that are read by position alone, and have had another length
}

// Met is a name that lacks a row for some of its levels.
type Met struct {
	Name, Path string
	Levels     int // that it has needed
	Times      int
	New        bool // it has no row at all
}

// Grown returns the vocabulary with rows for the names that are in at least so many of the news, or v itself if
// there are none. The order of the news does not matter. A warning says what has been left out for want of room.
func (v *Vocabulary) Grown(news []News, atLeast int) (_ *Vocabulary, warning string) {
	var view, moves []Met
	for _, n := range news {
		view = append(view, n.View...)
		moves = append(moves, n.Moves...)
	}
	grown := *v
	fullView := grown.View.add(recurring(view, atLeast))
	fullMoves := grown.Moves.add(recurring(moves, atLeast))
	if fullView != "" {
		warning = "in the view, " + fullView
	} else if fullMoves != "" {
		warning = "in the moves, " + fullMoves
	}
	if grown.View.Rows == v.View.Rows && grown.Moves.Rows == v.Moves.Rows {
		return v, warning
	}
	return &grown, warning
}

// recurring merges the entries of each name that has enough of them. The commonest come first.
func recurring(all []Met, atLeast int) (merged []Met) {
	slices.SortFunc(all, func(a, b Met) int { return cmp.Compare(a.Name, b.Name) })
	for len(all) > 0 {
		sum, n := all[0], 1
		for ; n < len(all) && all[n].Name == sum.Name; n++ {
			sum.Levels = max(sum.Levels, all[n].Levels)
			sum.Times += all[n].Times
		}
		if n >= atLeast {
			merged = append(merged, sum)
		}
		all = all[n:]
	}
	slices.SortStableFunc(merged, func(a, b Met) int { return b.Times - a.Times })
	return merged
}

// add gives the names their rows, in a copy of the map. It says what has run out, or returns "".
func (l *Lexicon) add(names []Met) (full string) {
	if len(names) == 0 {
		return ""
	}
	known := make(map[string][]int32, len(l.Facts)+len(names))
	maps.Copy(known, l.Facts)
	l.Facts = known
	counts := l.namesByPath()
	for _, m := range names {
		rows := slices.Clip(known[m.Name])
		switch {
		case len(rows) == 0 && counts[m.Path] >= MaxNamesOfPath:
			const many = "%s has over %d values, and the rest are passed over; leave it out if it is an ID or a text"
			full = cmp.Or(full, fmt.Sprintf(many, Show(m.Path), MaxNamesOfPath))
			continue
		case l.Rows+m.Levels-len(rows) > MaxRows:
			const many = "the facts fill all %d rows, and the rest, like %.80s, are passed over; " +
				"leave out what does not matter"
			full = cmp.Or(full, fmt.Sprintf(many, MaxRows, m.Name))
			continue
		case len(rows) == 0:
			counts[m.Path]++
		}
		for len(rows) < m.Levels {
			rows = append(rows, int32(l.Rows))
			l.Rows++
		}
		known[m.Name] = rows
	}
	return full
}

func (l *Lexicon) namesByPath() map[string]int {
	counts := map[string]int{}
	for name := range l.Facts {
		path, _ := Split(name)
		counts[path]++
	}
	return counts
}
