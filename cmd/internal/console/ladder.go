package console

import (
	"context"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// OfferLadder asks how long a game should be, if it has a ladder and the rules leave that open.
// One round is such a game's default because it trains faster; people mostly want the ladder.
// It returns the rules to add.
func (c *Console) OfferLadder(ctx context.Context, game env.Definition, typed env.Rules) (env.Rules, error) {
	const key, ladder = "match", "ladder"
	if !slices.ContainsFunc(game.Options(), func(o env.Option) bool { return o.Name == key && slices.Contains(o.Choices, ladder) }) {
		return nil, nil
	}
	for name := range typed {
		if name = input.Fold(name); name == key || name == "hands" {
			return nil, nil
		}
	}
	c.say("Which game of %s would you like?", game.Title)
	i, err := c.choose(ctx, []string{"The ladder", "One round"}, func() error {
		c.say("The ladder is the full game: a round's winner has a slot fewer, until someone wins with one slot.")
		return nil
	})
	c.say("")
	return env.Rules{key: []string{ladder, "round"}[i]}, err
}
