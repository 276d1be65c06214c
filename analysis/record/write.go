package record

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/version"
)

// Play is [arena.Play], and writes a record of the games to w. A write that fails ends the match.
func Play(ctx context.Context, w io.Writer, m arena.Match) (arena.Result, error) {
	first, err := newFirstLine(ctx, m.Game, m.Seed, m.Names())
	if err != nil {
		return arena.Result{}, err
	}
	e, err := newEncoder(w, first)
	if err != nil {
		return arena.Result{}, err
	}
	m.Record = e.add
	result, err := arena.Play(ctx, m)
	if err != nil {
		return arena.Result{}, err
	}
	return result, e.finish()
}

func newFirstLine(ctx context.Context, g env.Game, seed uint64, agents []string) (firstLine, error) {
	spec := g.Spec()
	moves, err := facts.MovesDigest(ctx, g)
	return firstLine{
		stamp: stamp{format, formatVersion},
		Header: Header{
			Program:      version.String(),
			Game:         spec.ID,
			Rules:        spec.Rules,
			RulesVersion: spec.RulesVersion,
			Seed:         seed,
			Agents:       validUTF8(agents),
			Actions:      spec.Actions,
		},
		LayoutVersion: spec.LayoutVersion,
		Inputs:        spec.Names().Inputs,
		Moves:         moves,
	}, err
}

// validUTF8 returns names as JSON will give them back. A path may hold any bytes.
func validUTF8(names []string) []string {
	valid := make([]string, len(names))
	for i, name := range names {
		valid[i] = strings.ToValidUTF8(name, "\ufffd")
	}
	return valid
}

// encoder writes one record.
type encoder struct {
	out   *bufio.Writer
	sum   checksum
	games int
}

func newEncoder(w io.Writer, first firstLine) (*encoder, error) {
	e := &encoder{out: bufio.NewWriter(w), sum: newChecksum()}
	return e, e.writeLine(first)
}

func (e *encoder) add(t arena.Transcript) error {
	e.games++
	return e.writeLine(standard(t))
}

func (e *encoder) finish() error {
	if err := e.writeLine(footer{e.games, e.sum.String()}); err != nil {
		return err
	}
	return e.out.Flush()
}

func (e *encoder) writeLine(value any) error {
	line, err := e.sum.add(value)
	if err != nil {
		return err
	}
	if len(line) > maxLine {
		return fmt.Errorf("game %d is too long to record: the limit is %d bytes", e.games, maxLine)
	}
	_, err = e.out.Write(line)
	return err
}
