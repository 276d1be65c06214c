package record

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

// Record is a record that has passed every check.
type Record struct {
	Header
	Games int // how many it holds
	game  env.Game
	moves []env.Action // this build's number for each of Header.Actions
}

// Read plays every game of a record again, and checks that each ends as written and that nothing
// is missing or changed. It shows visit each game on the way, with the record so far.
// A fault in the record is bad input.
func Read(ctx context.Context, text io.Reader, visit func(*Record, arena.Transcript)) (*Record, error) {
	r := reader{lines: textfile.Lines(text, maxLine), sum: checksum{sha256.New()}}
	err := r.readHeader()
	for done := false; err == nil && !done; {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		done, err = r.readEntry(visit)
	}
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	return &r.Record, nil
}

type reader struct {
	Record
	lines  *bufio.Scanner
	number int // of the line in hand
	sum    checksum
	table  env.State
	result env.Result
}

// next returns the next line that is not blank, or nil at the end.
func (r *reader) next() ([]byte, error) {
	for r.lines.Scan() {
		r.number++
		if line := bytes.TrimSpace(r.lines.Bytes()); len(line) > 0 {
			return line, nil
		}
	}
	return nil, r.lines.Err()
}

func (r *reader) altered(format string, args ...any) error {
	return fmt.Errorf("the record was altered: line %d: %w", r.number, fmt.Errorf(format, args...))
}

func (r *reader) cut() error {
	return fmt.Errorf("the record is cut short: it stops at line %d, after %d whole games", r.number, r.Games)
}

// decode tells a line that was cut off from one that is malformed in some other way.
func (r *reader) decode(line []byte, dst any) error {
	err := json.Unmarshal(line, dst)
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:] // without the Go types on the way to it
		return r.altered("the field %s cannot hold this %.40s", input.Quote(field), wrong.Value)
	}
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = textfile.Explain(line, bad)
	}
	fault := r.altered("it is not one whole JSON object: %w", err)
	if errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF) {
		if more, _ := r.next(); more == nil {
			return r.cut()
		}
	}
	return fault
}

func (r *reader) readHeader() error {
	line, err := r.next()
	switch {
	case err != nil:
		return err
	case line == nil:
		return errors.New("the file is empty")
	case bytes.Contains(line, []byte{0}):
		return textfile.Flaw(line)
	case !bytes.Contains(line, []byte(`"`+format+`"`)):
		return fmt.Errorf("this is not a record: line %d is not the header that 'trashgym eval --record' writes, but %s", r.number, input.Quote(string(line)))
	}
	if err := r.decode(line, &r.stamp); err != nil {
		return err
	}
	switch {
	case r.Version > formatVersion:
		return fmt.Errorf("the record has format version %d, and this build reads up to %d: use a newer trashgym", r.Version, formatVersion)
	case r.stamp != stamp{format, formatVersion}:
		return r.altered("there is no format %s of version %d", input.Quote(r.Format), r.Version)
	}
	if err := r.decode(line, &r.Header); err != nil {
		return err
	}
	if r.game, err = env.New(r.Game, r.Rules); err != nil {
		return fmt.Errorf("this build cannot play the record's game: %w", err)
	}
	spec := r.game.Spec()
	switch {
	case r.RulesVersion != spec.RulesVersion:
		return fmt.Errorf("the record follows version %d of the rules of %s, and this build version %d: replay it with trashgym %s",
			r.RulesVersion, spec.ID, spec.RulesVersion, input.Quote(r.Program))
	case len(r.Agents) != spec.Sides():
		return r.altered("it names %d agents for %d players or teams", len(r.Agents), spec.Sides())
	case len(r.Actions) > env.MaxListedActions:
		return r.altered("it names %d actions", len(r.Actions))
	}
	numbers := map[string]env.Action{} // from 1, so that a name which this build lacks comes out as -1
	for a, name := range spec.Actions {
		numbers[name] = env.Action(a + 1)
	}
	for _, name := range r.Actions {
		r.moves = append(r.moves, numbers[name]-1)
	}
	r.table = r.game.NewState()
	_, err = r.sum.add(r.Header)
	return err
}

// readEntry reads a game, or else the footer, after which it is done.
func (r *reader) readEntry(visit func(*Record, arena.Transcript)) (done bool, err error) {
	line, err := r.next()
	if err != nil {
		return false, err
	}
	if line == nil {
		return false, r.cut()
	}
	var entry struct {
		arena.Transcript
		footer
	}
	if err := r.decode(line, &entry); err != nil {
		return false, err
	}
	if entry.footer != (footer{}) {
		return true, r.checkFooter(entry.footer)
	}
	if err := r.checkGame(entry.Transcript); err != nil {
		return false, r.altered("%w", err)
	}
	r.Games++
	visit(&r.Record, entry.Transcript)
	_, err = r.sum.add(standard(entry.Transcript))
	return false, err
}

func (r *reader) checkFooter(f footer) error {
	switch {
	case f.Games != r.Games:
		return r.altered("it counts %d games, but there are %d", f.Games, r.Games)
	case f.SHA256 != r.sum.String() && strings.Contains(strings.Join(r.Agents, ""), "\ufffd"):
		return r.altered("its checksum does not fit the lines before it, perhaps since an agent's name is not UTF-8: write the file as UTF-8")
	case f.SHA256 != r.sum.String():
		return r.altered("its checksum does not fit the lines before it")
	}
	more, err := r.next()
	if more != nil {
		return r.altered("it comes after the record's end; a file holds one record")
	}
	return err
}

func (r *reader) checkGame(t arena.Transcript) error {
	if t.Game != r.Games+1 {
		return fmt.Errorf("game %d stands where game %d should", t.Game, r.Games+1)
	}
	spec := r.game.Spec()
	if !seats(spec, t.Seating) {
		return fmt.Errorf("the seating of game %d does not hold each of the %d agents once, in one seat or team", t.Game, len(r.Agents))
	}
	r.table.Reset(t.Seed)
	for i, a := range t.Actions {
		if r.table.Status() == env.Running && r.table.Step(r.move(a)) == nil {
			continue
		}
		return fmt.Errorf("action %d is not legal at decision %d of game %d", a, i+1, t.Game)
	}
	if r.table.Status() == env.Running {
		return fmt.Errorf("game %d is not over after its last action", t.Game)
	}
	if err := spec.ReadResult(&r.result, r.table); err != nil {
		return err
	}
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 } // processors may round rewards differently
	if t.Turns != r.result.Turns || t.Truncated != (r.table.Status() == env.Truncated) ||
		!slices.EqualFunc(t.Shares, r.result.Shares, near) || !slices.EqualFunc(t.Rewards, r.result.Rewards, near) {
		return fmt.Errorf("game %d does not end as written: it is %v after %d turns, with shares %v and rewards %v",
			t.Game, r.table.Status(), r.result.Turns, r.result.Shares, r.result.Rewards)
	}
	return nil
}

// seats reports whether the seating gives each side, whole, to another of as many agents.
func seats(spec env.Spec, seating []int) bool {
	if len(seating) != spec.Players {
		return false
	}
	for seat, agent := range seating {
		first := slices.Index(seating, agent)
		if agent < 0 || agent >= spec.Sides() || spec.Side(first) != spec.Side(seat) || agent != seating[spec.Seats(spec.Side(seat))[0]] {
			return false
		}
	}
	return true
}

// Spec describes the record's game.
func (r *Record) Spec() env.Spec { return r.game.Spec() }

// Table returns that game.
func (r *Record) Table() env.Game { return r.game }

// Moves returns a game's actions by this build's numbers.
func (r *Record) Moves(t arena.Transcript) (moves []env.Action) {
	for _, a := range t.Actions {
		moves = append(moves, r.move(a))
	}
	return moves
}

// move returns this build's number for an action of the record, or -1, which is never legal.
func (r *Record) move(a env.Action) env.Action {
	if a < 0 || int(a) >= len(r.moves) {
		return -1
	}
	return r.moves[a]
}
