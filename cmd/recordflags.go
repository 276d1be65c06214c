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
)

// recordFlags are those of the commands that read records.
type recordFlags struct {
	game      gameFlags // of which they have only --game
	selection record.Selection
}

func (f *recordFlags) add(c *cobra.Command, numberHelp, seatHelp, agentHelp string) {
	f.game.hostEngine(c)
	f.game.require(env.Repeats, playedAgain)
	c.Flags().StringVar(&f.game.game, "game", "",
		"read only the records of this `GAME`, which is exec:COMMAND if another program runs it")
	completeFlag(c, "game", completeGames)
	parsedFlag(c, "number", "N", "", numberHelp, func(text string) (err error) {
		f.selection.Number, err = input.Int(text, 1, arena.MaxGames)
		return err
	})
	parsedFlag(c, "seat", "N", "", seatHelp, func(text string) error {
		seat, err := input.Int(text, 0, maxPlayers-1)
		f.selection.Seats = []int{seat}
		return err
	})
	c.Flags().StringVar(&f.selection.Agent, "agent", "", agentHelp)
	completeFlag(c, "agent", cobra.NoFileCompletions)
}

// selected returns what all the flags select, --game among them.
func (f *recordFlags) selected() record.Selection {
	selection := f.selection
	selection.Game = f.game.game
	return selection
}

// read is [record.Read] of that.
func (f *recordFlags) read(ctx context.Context, paths []string, visit func(record.Game) error) (record.Summary, error) {
	summary, err := record.Read(ctx, paths, f.selected(), visit)
	return summary, hintAtEngine(err)
}

func hintAtEngine(err error) error {
	if errors.Is(err, env.ErrNotKnown) {
		return fmt.Errorf("%w. If another program runs that game, add --game exec:COMMAND", err)
	}
	return err
}
