package env

import (
	"math"
	"slices"

	"github.com/trashgym/trashgym/internal/input"
)

// Result is how a game ended. Reusing one saves allocation.
type Result struct {
	Rewards []float64 `json:"rewards"` // by seat; they sum to 0
	Shares  []float64 `json:"shares"`  // each seat's share of the win; they sum to 1
	Turns   int       `json:"turns"`
}

// SetWinners shares the win equally among the seats that won, of which there is at least one.
// The rewards follow from the shares: +1 for a sole winner, and 0 in sum. In a truncated game
// every seat counts as a winner.
func (r *Result) SetWinners(players int, won func(seat int) bool) {
	r.Rewards = slices.Grow(r.Rewards[:0], players)[:players]
	r.Shares = slices.Grow(r.Shares[:0], players)[:players]
	n, winners := float64(players), 0.0
	for seat := range players {
		r.Shares[seat] = 0
		if won(seat) {
			r.Shares[seat] = 1
			winners++
		}
	}
	for seat, won := range r.Shares {
		r.Shares[seat] = won / winners
		r.Rewards[seat] = (n*won/winners - 1) / (n - 1)
	}
}

// rounding is how far sums may be off, since a game may work them out in single precision.
const rounding = 1e-6

// InPoints reports whether the rewards say more than who won, as chips do. Agents are then ranked
// by their rewards, since one can win most games and still lose.
func (r *Result) InPoints() bool {
	n := float64(len(r.Shares))
	for seat, share := range r.Shares {
		if math.Abs(r.Rewards[seat]*(n-1)-(n*share-1)) > n*rounding {
			return true
		}
	}
	return false
}

// Check returns an error that names the contract which r breaks, as the result of a table of this size.
func (r *Result) Check(players int) error {
	if len(r.Rewards) != players || len(r.Shares) != players {
		return brokenf("a Result has a reward and a share for each of the %d seats, and one has the rewards %v and the shares %v", players, r.Rewards, r.Shares)
	}
	var rewards, stakes, shares float64
	for seat, reward := range r.Rewards {
		rewards, stakes, shares = rewards+reward, stakes+math.Abs(reward), shares+r.Shares[seat]
	}
	switch { // written so that NaN fails
	case !(math.Abs(rewards) <= rounding*max(1, stakes)) || math.IsInf(stakes, 0):
		return brokenf("a Result's rewards must sum to 0, and one has %v; take their mean off each", r.Rewards)
	case !(math.Abs(shares-1) <= rounding) || slices.Min(r.Shares) < 0:
		return brokenf("a Result's shares of the win must sum to 1, with none below 0, and one has %v", r.Shares)
	case r.Turns < 0:
		return brokenf("a Result's turns cannot be %d", r.Turns)
	}
	return nil
}

func brokenf(format string, args ...any) error {
	return input.Errorf("the game breaks a contract of package env: "+format, args...)
}
