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

// read is [record.Read] of what the flags select.
func (f *recordFlags) read(ctx context.Context, paths []string, visit func(record.Game) error) (record.Summary, error) {
	f.selection.Game = f.game.game
	summary, err := record.Read(ctx, paths, f.selection, visit)
	if errors.Is(err, env.ErrNotKnown) {
		return summary, fmt.Errorf("%w. If another program runs that game, add --game exec:COMMAND", err)
	}
	return summary, err
}
