package env

import "context"

// Payoff is what a game pays, and so what its agents are ranked by.
type Payoff string

// The payoffs.
const (
	Win    Payoff = "win"    // only who wins counts, and the rewards follow from that
	Points Payoff = "points" // the rewards sum to 0, and their size counts, as with chips
	Scores Payoff = "scores" // each side wants its own reward as high as can be
)

// PayoffOf returns the game's [Spec.Payoff]. If the game does not say, it is Points where some games of random
// play have rewards that do not follow from who won, and else Win. That is worked out once for a set of rules.
func PayoffOf(ctx context.Context, g Game) (Payoff, error) {
	spec := g.Spec()
	if spec.Payoff != "" {
		return spec.Payoff, nil
	}
	d, err := Lookup(spec.ID)
	if err != nil {
		return samplePayoff(ctx, g)
	}
	if known, ok := d.payoffs.Load(spec.Rules.String()); ok {
		return known.(Payoff), nil
	}
	payoff, err := samplePayoff(ctx, g)
	if err == nil {
		d.payoffs.Store(spec.Rules.String(), payoff)
	}
	return payoff, err
}

func samplePayoff(ctx context.Context, g Game) (Payoff, error) {
	const tables, mostGames, enoughMoves = 16, 256, 4000
	payoff, games, moves := Win, 0, 0
	play := RandomPlay{
		Next: func(t *Table) (more bool, _ error) {
			games++
			t.Chance.Seed(uint64(games))
			return payoff == Win && games <= mostGames && moves < enoughMoves, nil
		},
		Ended: func(t *Table) {
			moves += len(t.Moves)
			if t.Result.InPoints() {
				payoff = Points
			}
		},
	}
	err := NewDriver(g, tables).Run(ctx, play)
	return payoff, err
}
