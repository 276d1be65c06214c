package cmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

// recordFlags are those of the commands that read a record.
type recordFlags struct {
	game   gameFlags // of which they have only --game
	number int       // 0 unless given
	seat   int
}

func (f *recordFlags) add(c *cobra.Command, numberHelp, seatHelp string) {
	f.seat = env.NoSeat
	f.game.hostEngine(c)
	c.Flags().StringVar(&f.game.game, "game", "", "`exec:COMMAND`, if another program runs the record's game")
	completeFlag(c, "game", cobra.NoFileCompletions)
	parsedFlag(c, "number", "N", "", numberHelp, func(text string) (err error) {
		f.number, err = input.Int(text, 1, arena.MaxGames)
		return err
	})
	parsedFlag(c, "seat", "N", "", seatHelp, func(text string) (err error) {
		f.seat, err = input.Int(text, 0, maxPlayers-1)
		return err
	})
}

// read checks a record, and that it has the game and the seat that the flags name. It shows visit
// each game on the way, or else only that game. An error of visit's ends it.
func (f *recordFlags) read(ctx context.Context, path string, visit func(*record.Record, arena.Transcript) error) (*record.Record, error) {
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r, err := record.Read(ctx, file, func(r *record.Record, t arena.Transcript) {
		if f.number == 0 || f.number == t.Game {
			if err := visit(r, t); err != nil {
				stop(err)
			}
		}
	})
	d, _ := env.Lookup(f.game.game)
	switch {
	case errors.Is(err, env.ErrNotKnown):
		return nil, fmt.Errorf("%s: %w. If another program runs that game, add --game exec:COMMAND", path, err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case f.game.game != "" && d.ID != r.Game:
		return nil, input.Errorf("%s is a record of %s, not of %s", path, r.Game, input.Quote(f.game.game))
	case f.number > r.Games:
		return nil, input.Errorf("--number %d is out of range: the record has %d games", f.number, r.Games)
	case f.seat >= r.Spec().Players:
		return nil, input.Errorf("--seat %d is not at the table: the seats are 0 to %d", f.seat, r.Spec().Players-1)
	}
	return r, nil
}
