package record

import (
	"io"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

// Person is the agent's name for someone who played.
const Person = "person"

// Sitting is a game that a person played with agents.
type Sitting struct {
	Spec    env.Spec
	Seed    uint64   // of the table
	Deal    uint64   // and that of the cards, which comes from it
	Names   []string // by seat
	Actions []env.Action
}

// Transcript returns the game, which has ended at the table, and the name of each side.
func (s Sitting) Transcript(table env.State) (t arena.Transcript, sides []string, _ error) {
	t = arena.Transcript{Game: 1, Seed: s.Deal, Actions: s.Actions, Truncated: table.Status() == env.Truncated}
	names := make([][]string, s.Spec.Sides())
	for seat, name := range s.Names {
		side := s.Spec.Side(seat)
		if t.Seating = append(t.Seating, side); !slices.Contains(names[side], name) {
			names[side] = append(names[side], name)
		}
	}
	for _, partners := range names {
		sides = append(sides, strings.Join(partners, " and "))
	}
	err := s.Spec.ReadResult(&t.Result, table)
	return t, sides, err
}

// Write writes a record of the game, which has ended at the table.
func (s Sitting) Write(w io.Writer, table env.State) error {
	t, sides, err := s.Transcript(table)
	if err != nil {
		return err
	}
	return write(w, s.Spec, s.Seed, sides, func(add func(arena.Transcript) error) error { return add(t) })
}
