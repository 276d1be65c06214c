package record

import (
	"context"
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
	Game    env.Game
	Seed    uint64   // of the table
	Deal    uint64   // and that of the cards, which comes from it
	Names   []string // by seat
	Actions []env.Action
}

// Write writes a record of the game, which has ended at the table.
func (s Sitting) Write(w io.Writer, table env.State) error {
	spec := s.Game.Spec()
	t := arena.Transcript{Game: 1, Seed: s.Deal, Actions: s.Actions, Truncated: table.Status() == env.Truncated}
	for seat := range s.Names {
		t.Seating = append(t.Seating, spec.Side(seat))
	}
	if err := spec.ReadResult(&t.Result, table); err != nil {
		return err
	}
	first, err := newFirstLine(context.Background(), s.Game, s.Seed, s.sideNames())
	if err != nil {
		return err
	}
	if spec.Sides() < spec.Players {
		first.Seats = validUTF8(s.Names)
	}
	e, err := newEncoder(w, first)
	if err != nil {
		return err
	}
	if err := e.add(t); err != nil {
		return err
	}
	return e.finish()
}

// sideNames returns a name for each side, like "person and expert".
func (s Sitting) sideNames() []string {
	spec := s.Game.Spec()
	names := make([]string, spec.Sides())
	for side := range names {
		var partners []string
		for _, seat := range spec.Seats(side) {
			if !slices.Contains(partners, s.Names[seat]) {
				partners = append(partners, s.Names[seat])
			}
		}
		names[side] = strings.Join(partners, " and ")
	}
	return names
}
