package env

import (
	"math"
	"slices"

	"github.com/trashgym/trashgym/internal/input"
)

// Result is how a game ended. Reusing one saves allocation.
type Result struct {
	Rewards []float64 `json:"rewards"` // by seat; partners have the same. See [Payoff] for their sum
	Shares  []float64 `json:"shares"`  // each seat's share of the win; they sum to 1, or 0 if the only side lost
	Turns   int       `json:"turns"`

	// Of the table that it was last read from, since SetWinners and Check are not told:
	teams  teams
	payoff Payoff
}

// ReadResult fills dst with how the game at the table ended, and checks it. Unlike a bare call of
// [State.Result], it lets dst know the teams.
func (s Spec) ReadResult(dst *Result, table State) error {
	if err := failure(table); err != nil {
		return err
	}
	dst.teams, dst.payoff = s.Teams, s.Payoff
	table.Result(dst)
	dst.teams, dst.payoff = s.Teams, s.Payoff // the game may have overwritten all of dst
	if err := dst.Check(s.Players); err != nil {
		return err
	}
	if dst.oneSide() && table.Status() == Truncated {
		dst.forfeit()
	}
	return nil
}

// oneSide reports whether all the seats win or lose together.
func (r *Result) oneSide() bool {
	return len(r.Shares) == 1 || len(r.teams) > 0 && r.teams.count() == 1
}

// forfeit makes a game of one side a loss. A side that stalls has not won, but it keeps any score.
func (r *Result) forfeit() {
	if r.payoff == Scores || r.InPoints() {
		clear(r.Shares)
	} else {
		r.SetWinners(len(r.Shares), func(int) bool { return false })
	}
}

// SetScores pays each seat its score. The best score wins, and with one side any score above 0.
func (r *Result) SetScores(scores ...float64) {
	best := slices.Max(scores)
	r.SetWinners(len(scores), func(seat int) bool { return scores[seat] == best })
	if r.oneSide() && best <= 0 {
		clear(r.Shares)
	}
	copy(r.Rewards, scores)
}

// SetWinners shares the win equally among the seats that won, of which there is at least one.
// The rewards follow from the shares: +1 for a sole winner, and 0 in sum. In a truncated game
// every seat counts as a winner.
//
// In a game with teams, won is true for all of a team's seats or for none. In a Result that
// [Spec.ReadResult] hands to the game, teams then take the place of seats: each of a winning pair
// gets +1. Where teams differ in size, each has as much at stake as the smallest, and its seats
// divide that: one seat that beats two gets +1, and they get -0.5 each.
//
// With one side, nobody need win: each seat gets +1 for a win and -1 for a loss.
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
	if r.oneSide() {
		for seat, won := range r.Shares {
			r.Shares[seat], r.Rewards[seat] = won/n, 2*won-1
		}
		return
	}
	if len(r.teams) == players {
		r.payTeams()
		return
	}
	for seat, won := range r.Shares {
		r.Shares[seat] = won / winners
		r.Rewards[seat] = (n*won/winners - 1) / (n - 1)
	}
}

// payTeams completes r, whose shares are 1 for the seats that won and 0 for the others.
func (r *Result) payTeams() {
	winners := 0.0
	for team := range r.teams.count() {
		for seat, won := range r.Shares {
			if won > 0 && r.teams[seat] == team {
				winners++
				break
			}
		}
	}
	for seat, won := range r.Shares {
		team := r.teams[seat]
		r.Shares[seat], r.Rewards[seat] = won/winners/r.teams.size(team), r.teams.reward(team, won/winners)
	}
}

// teams is a Spec's, and not empty.
type teams []int

func (t teams) count() int { return slices.Max(t) + 1 }

func (t teams) size(team int) (seats float64) {
	for _, there := range t {
		if there == team {
			seats++
		}
	}
	return seats
}

// reward returns what each seat of a team gets, if the team has this share of the win.
func (t teams) reward(team int, share float64) float64 {
	n, smallest := float64(t.count()), t.size(0)
	for other := range t.count() {
		smallest = min(smallest, t.size(other))
	}
	return (n*share - 1) / (n - 1) * smallest / t.size(team)
}

// rounding is how far sums may be off, since a game may work them out in single precision.
const rounding = 1e-6

// InPoints reports whether the rewards say more than who won, as chips do. Agents are then ranked
// by their rewards, since one can win most games and still lose.
func (r *Result) InPoints() bool {
	n := float64(len(r.Shares))
	if r.oneSide() {
		return math.Abs(r.Rewards[0]-(2*n*r.Shares[0]-1)) > n*rounding
	}
	bySeat, byTeam := true, len(r.teams) == len(r.Shares) // the two ways in which SetWinners pays
	for seat, share := range r.Shares {
		bySeat = bySeat && math.Abs(r.Rewards[seat]*(n-1)-(n*share-1)) <= n*rounding
		if byTeam {
			team := r.teams[seat]
			byTeam = math.Abs(r.Rewards[seat]-r.teams.reward(team, share*r.teams.size(team))) <= n*rounding
		}
	}
	return !bySeat && !byTeam
}

// Check returns an error that names the contract which r breaks, as the result of a table of this size.
func (r *Result) Check(players int) error {
	if len(r.Rewards) != players || len(r.Shares) != players {
		return brokenf("a Result has a reward and a share for each of the %d seats, and one has the rewards %v and the shares %v", players, r.Rewards, r.Shares)
	}
	for seat, team := range r.teams {
		first := slices.Index(r.teams, team)
		if math.Abs(r.Rewards[seat]-r.Rewards[first]) > rounding*max(1, math.Abs(r.Rewards[first])) || math.Abs(r.Shares[seat]-r.Shares[first]) > rounding {
			return brokenf("partners are paid alike, and seats %d and %d are partners in a Result with the rewards %v and the shares %v; "+
				"count all of a team's seats as winners, or none", first, seat, r.Rewards, r.Shares)
		}
	}
	var rewards, stakes, shares float64
	for seat, reward := range r.Rewards {
		rewards, stakes, shares = rewards+reward, stakes+math.Abs(reward), shares+r.Shares[seat]
	}
	zeroSum, lost := r.payoff != Scores && !r.oneSide(), r.oneSide() && shares == 0
	switch { // written so that NaN fails
	case !(stakes <= math.MaxFloat32):
		return brokenf("a Result's rewards must be finite numbers, and one has %v", r.Rewards)
	case zeroSum && math.Abs(rewards) > rounding*max(1, stakes):
		return brokenf("a Result's rewards must sum to 0, and one has %v; %s", r.Rewards, unevenAdvice)
	case !lost && !(math.Abs(shares-1) <= rounding) || slices.Min(r.Shares) < 0:
		return brokenf("a Result's shares of the win must sum to 1, with none below 0, and one has %v; %s", r.Shares, togetherAdvice)
	case r.Turns < 0:
		return brokenf("a Result's turns cannot be %d", r.Turns)
	}
	return nil
}

const (
	togetherAdvice = "if the seats win or lose together, put them all in one team, as in teams [0, 0]"
	unevenAdvice   = `if each side wants its own as high as can be, declare the payoff "scores"; ` + togetherAdvice
)

func brokenf(format string, args ...any) error {
	return input.Errorf("the game breaks a contract of package env: "+format, args...)
}
