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
	c.say("The ladder is the full game: each round that you win makes your row one card shorter,")
	c.say("and you win the game with a row of one. Which game of %s would you like?", game.Title)
	asLadder, err := env.New(game.ID, typed.With(env.Rules{key: ladder}))
	if err != nil {
		return nil, err
	}
	i, err := c.choose(ctx, menu{{number: 1, text: "The ladder"}, {number: 2, text: "One round"}}, helper{
		hint: func() error {
			c.say("Most people play the ladder. One round is over in a few turns.")
			return nil
		},
		rules: func() { c.teach(asLadder) },
	})
	c.say("")
	return env.Rules{key: []string{ladder, "round"}[i]}, err
}
