package env

import (
	"context"
	"errors"
	"fmt"
)

// Payoff is what a game pays, and so what its agents are ranked by.
type Payoff string

// The payoffs.
const (
	Win    Payoff = "win"    // only who wins counts, and the rewards follow from that
	Points Payoff = "points" // the rewards sum to 0, and their size counts, as with chips
	Scores Payoff = "scores" // each side wants its own reward as high as can be
)

// ZeroSum reports whether what one side gains the others lose. If not, an agent is judged by its own reward,
// and no number stands for an even result.
func (s Spec) ZeroSum() bool { return s.Sides() > 1 && s.Payoff != Scores }

// PaysScores reports whether the rewards of a result are scores: the game says so, or it has one side, and they
// do not follow from whether that won.
func (s Spec) PaysScores(r *Result) bool { return s.Payoff == Scores || s.Sides() == 1 && r.InPoints() }

// CheckPayoff returns an error unless the game can pay as it declares. [New] refuses such a game.
func (s Spec) CheckPayoff() error {
	switch {
	case s.Payoff == Points && s.Sides() == 1:
		return brokenf("%q sum to 0, which those of one side cannot; declare the payoff %q", Points, Scores)
	case s.Payoff == "" || s.Payoff == Win || s.Payoff == Points || s.Payoff == Scores:
		return nil
	}
	return brokenf("the payoff is %q, %q or %q, and not %.40q", Win, Points, Scores, s.Payoff)
}

// CheckPaid returns an error if a result that ReadResult gave says more than the game declares.
func (s Spec) CheckPaid(r *Result) error {
	if s.Payoff != Win || !r.InPoints() {
		return nil
	}
	const differs = "its payoff is %q, and the rewards %v do not follow from who won; declare %q"
	return brokenf(differs, Win, r.Rewards, s.amounts())
}

// amounts is the payoff of a game that declares none, and whose rewards say more than who won.
func (s Spec) amounts() Payoff {
	if s.Sides() == 1 {
		return Scores
	}
	return Points
}

// PayoffOf returns the game's [Spec.Payoff]. If the game does not say, it is Win unless some games of random
// play have rewards that do not follow from who won. That is worked out once for a set of rules.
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
	const tables, games = 16, 256
	_, found, err := findResult(ctx, g, tables, games, (*Result).InPoints)
	if found {
		return g.Spec().amounts(), nil
	}
	return Win, err
}

// Doubts returns what looks wrong in a game's first games of random play, though it breaks no contract.
func Doubts(ctx context.Context, g Game) (doubts []string, _ error) {
	const tables, games, enough = 4, 64, 8
	spec := g.Spec()
	finished, decided, err := findResult(ctx, g, tables, games, func(r *Result) bool {
		return spec.Sides() == 1 || !r.tiesAll()
	})
	if err != nil {
		return nil, err
	}
	if own, ok := g.(interface{ Doubts() []string }); ok { // as one that another program runs
		doubts = own.Doubts()
	}
	// Points sum to 0, so a game that names them is between rivals, though random play may never score.
	if !decided && finished >= enough && len(doubts) == 0 && spec.Payoff != Points {
		const ties = "all %d games of random play were ties, so there may be nothing to learn; %s"
		doubts = append(doubts, fmt.Sprintf(ties, finished, togetherAdvice))
	}
	return doubts, nil
}

// tiesAll reports whether every seat has a share of the win, and the same reward.
func (r *Result) tiesAll() bool {
	for seat, share := range r.Shares {
		if share == 0 || r.Rewards[seat] != r.Rewards[0] {
			return false
		}
	}
	return true
}

var errFound = errors.New("found")

// findResult plays at random until the rules end a game with a result that is wanted. It gives up after
// so many games, or fewer long ones.
func findResult(
	ctx context.Context, g Game, tables, games int, wanted func(*Result) bool,
) (finished int, found bool, _ error) {
	const enoughMoves = 4000
	dealt, moves := 0, 0
	err := NewDriver(g, tables).Run(ctx, RandomPlay{
		Next: func(t *Table) (more bool, _ error) {
			dealt++
			t.Chance.Seed(uint64(dealt))
			return dealt <= games && moves < enoughMoves, nil
		},
		Ended: func(t *Table) error {
			moves += len(t.Moves)
			if t.State.Status() != Finished {
				return nil
			}
			finished++
			if wanted(&t.Result) {
				return errFound
			}
			return nil
		},
	})
	if errors.Is(err, errFound) {
		return finished, true, nil
	}
	return finished, false, err
}
