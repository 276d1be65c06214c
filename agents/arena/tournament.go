package arena

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// MaxEntrants is the largest tournament.
const MaxEntrants = 64

// Standings is the outcome of a tournament. Its lists are in the order of the entrants.
//
// In a game with one side nobody meets anybody, and all play the same deals. There are then only Means and Gaps.
type Standings struct {
	Names     []string   `json:"names"`
	Games     int        `json:"games"`     // of each pair, or with one side of each entrant
	Played    int        `json:"played"`    // in all
	Truncated int        `json:"truncated"` // of those
	Payoff    env.Payoff `json:"payoff"`
	Ratings   []Rating   `json:"ratings"`
	WinRates  [][]Rate   `json:"win_rates"` // of the row against the column; exactly 0.5 on the diagonal
	// Rewards holds the mean reward of the row against the column, and Points whether the games paid in points
	// or scores. The ratings follow points, but not scores: of those they tell only who gets the best.
	Rewards [][]Rate `json:"rewards"`
	Points  bool     `json:"points"`
	// Means ranks the entrants of a game that is not zero-sum, and is nil in any other. It is each one's mean
	// reward in all its games, or without Points its win rate.
	Means []Rate `json:"means,omitempty"`
	// Gaps is the row's mean less the column's, deal by deal.
	Gaps [][]Rate `json:"gaps,omitempty"`
}

// Figure returns what an entrant is ranked by: its mean, if it has one, or else its rating.
func (s Standings) Figure(entrant int) Rate {
	if s.Means != nil {
		return s.Means[entrant]
	}
	r := s.Ratings[entrant]
	return Rate{r.Elo, r.Low, r.High}
}

// Ranking returns the indexes of the entrants, the best first.
func (s Standings) Ranking() []int {
	order := make([]int, max(len(s.Ratings), len(s.Means)))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Figure(b).Value, s.Figure(a).Value) })
	return order
}

// Widest returns how far above its figure the widest interval of Pairs reaches.
func (s Standings) Widest() (widest float64) {
	for _, r := range slices.Concat(s.Pairs()...) {
		widest = max(widest, r.High-r.Value)
	}
	return widest
}

// Pairs returns the figure that counts, of the row against the column: the gaps in a game with one side,
// the rewards if the games paid in points or scores, or else the win rates.
func (s Standings) Pairs() [][]Rate {
	switch {
	case s.Gaps != nil:
		return s.Gaps
	case s.Points:
		return s.Rewards
	}
	return s.WinRates
}

// Rating is a Bradley-Terry strength on the Elo scale, with its 95% interval.
// A tournament's ratings average 0, and a lead of 400 stands for odds of ten to one.
type Rating struct {
	Name string  `json:"name"`
	Elo  float64 `json:"elo"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Tournament plays a match like m between every two of m's entrants, each on its own deals. The game must be
// for two players or two teams, or have one side. Progress counts the games of all the matches.
func Tournament(ctx context.Context, m Match) (Standings, error) {
	n := len(m.Entrants)
	switch {
	case n < 2 || n > MaxEntrants:
		return Standings{}, input.Errorf("a tournament takes 2 to %d agents, not %d", MaxEntrants, n)
	case m.Game == nil:
		return Standings{}, m.check()
	case m.sides() > 2:
		return Standings{}, input.Errorf("a tournament is played at tables of 2 players or teams, not %d", m.sides())
	case m.sides() == 1:
		return compare(ctx, m)
	}
	s := Standings{Names: m.Names(), WinRates: make([][]Rate, n), Rewards: make([][]Rate, n)}
	for i := range n {
		s.WinRates[i], s.Rewards[i] = slices.Repeat([]Rate{{0.5, 0.5, 0.5}}, n), make([]Rate, n)
	}
	var pairings []pairing
	var paid Range
	for b := range n {
		for a := range b {
			match := m
			match.Entrants = []Entrant{m.Entrants[a], m.Entrants[b]}
			match.Seed = env.Derive(m.Seed, pairingStream, uint64(a), uint64(b))
			if m.Progress != nil {
				match.Progress = func(done, total int) { m.Progress(len(pairings)*total+done, n*(n-1)/2*total) }
			}
			t, err := match.play(ctx)
			if err != nil {
				return Standings{}, err
			}
			s.add(a, b, match.summarize(t))
			paid.Merge(t.Paid)
			pairings = append(pairings, pairing{a: a, b: b, outcomes: t.Agents[0]})
		}
	}
	stake := cmp.Or(paid.magnitude(), 1)
	for i, p := range pairings {
		if s.Payoff == env.Points { // winning the largest stake counts as a win, and breaking even as a draw
			p.Shares = p.Rewards.asShares(s.Games/2, -stake, stake)
		}
		pairings[i].rate = likelyRate(p.Shares, s.Games/2)
	}
	if s.Payoff == env.Scores {
		s.Means = meansOfRows(s.Rewards)
	}
	var err error
	s.Ratings, err = rate(ctx, m, pairings)
	return s, err
}

// add takes in the match of entrant a against b.
func (s *Standings) add(a, b int, r Result) {
	s.Games = r.Games
	s.Played += r.Played
	s.Truncated += r.Truncated
	if !s.Points {
		s.Points, s.Payoff = r.Points, r.Payoff
	}
	s.WinRates[a][b], s.WinRates[b][a] = r.Agents[0].WinRate, r.Agents[1].WinRate
	s.Rewards[a][b], s.Rewards[b][a] = r.Agents[0].Reward(), r.Agents[1].Reward()
}

// meansOfRows leaves out the diagonal. The matches are independent, so their errors add in squares.
func meansOfRows(rewards [][]Rate) []Rate {
	means, opponents := make([]Rate, len(rewards)), float64(len(rewards)-1)
	for a, row := range rewards {
		var sum, below, above float64
		for _, r := range row {
			sum += r.Value
			below = math.Hypot(below, r.Value-r.Low)
			above = math.Hypot(above, r.High-r.Value)
		}
		means[a] = Rate{sum / opponents, (sum - below) / opponents, (sum + above) / opponents}
	}
	return means
}

// compare is Tournament for a game with one side.
func compare(ctx context.Context, m Match) (Standings, error) {
	t, err := m.play(ctx)
	if err != nil {
		return Standings{}, err
	}
	r, n := m.summarize(t), len(m.Entrants)
	s := Standings{
		Names: m.Names()[:n], Games: r.Games, Played: r.Played, Truncated: r.Truncated,
		Payoff: r.Payoff, Points: r.Points,
	}
	for a := range n {
		gaps := make([]Rate, n)
		for b := range n {
			if b != a {
				gaps[b] = t.gap(a, b)
			}
		}
		s.Means, s.Gaps = append(s.Means, r.Figure(a)), append(s.Gaps, gaps)
	}
	return s, nil
}

// pairing is how a did against b, and what that tells about the rate at which it beats b.
type pairing struct {
	a, b int
	outcomes
	rate distuv.Beta
}

// likelyRate counts a match as the number of coin flips that would be as precise as its blocks,
// plus half a win for each side, which keeps ratings finite when one side wins every game.
func likelyRate(wins moments, blocks int) distuv.Beta {
	mean, variance := wins.padded(blocks)
	n := float64(blocks)
	flips := min(mean*(1-mean)/variance, n*n) // the cap keeps the padding of a tiny match from counting as evidence
	won := wins.Sum / n
	return distuv.Beta{Alpha: won*flips + 0.5, Beta: (1-won)*flips + 0.5}
}

// rate fits the ratings, and finds their intervals by a parametric bootstrap.
func rate(ctx context.Context, m Match, pairings []pairing) ([]Rating, error) {
	const resamples, eloPerLogit = 2000, 400 / math.Ln10
	n := len(m.Entrants)
	strengths, rates := make([]float64, n), make([]float64, len(pairings))
	for i, p := range pairings {
		rates[i] = p.rate.Mean()
	}
	if err := fit(strengths, pairings, rates); err != nil {
		return nil, err
	}

	var chance env.Rand
	chance.Seed(env.Derive(m.Seed, bootstrapStream))
	draws := make([][]float64, n)
	for range resamples {
		for i, p := range pairings {
			const edge = 1e-12 // a rate that rounds to 0 or 1 has no finite fit
			p.rate.Src = &chance
			rates[i] = min(max(p.rate.Rand(), edge), 1-edge)
		}
		drawn := slices.Clone(strengths)
		if err := errors.Join(fit(drawn, pairings, rates), context.Cause(ctx)); err != nil {
			return nil, err
		}
		for i, strength := range drawn {
			draws[i] = append(draws[i], eloPerLogit*strength)
		}
	}

	ratings := make([]Rating, n)
	for i, d := range draws {
		slices.Sort(d)
		ratings[i] = Rating{
			Name: m.Entrants[i].Name, Elo: eloPerLogit * strengths[i],
			Low: stat.Quantile(0.025, stat.Empirical, d, nil), High: stat.Quantile(0.975, stat.Empirical, d, nil),
		}
	}
	return ratings, nil
}

// fit moves the strengths, which are log-odds that sum to 0, to where the rates are likeliest.
// It is Newton's method with a cap on the step.
func fit(strengths []float64, pairings []pairing, rates []float64) error {
	const mostSteps, longestStep, settled = 200, 1, 1e-6
	n := len(strengths)
	var factors mat.Cholesky
	var step mat.VecDense
	for range mostSteps {
		slope, curvature := make([]float64, n), make([]float64, n*n)
		for i, p := range pairings {
			expected := 1 / (1 + math.Exp(strengths[p.b]-strengths[p.a]))
			surprise, weight := rates[i]-expected, expected*(1-expected)
			slope[p.a] += surprise
			slope[p.b] -= surprise
			curvature[p.a*n+p.a] += weight
			curvature[p.b*n+p.b] += weight
			curvature[p.a*n+p.b] -= weight // a < b, and gonum reads the upper triangle
		}
		// Only differences count. A constant in every entry holds the sum at 0.
		for i, pin := 0, slices.Max(curvature); i < len(curvature); i++ {
			curvature[i] += pin
		}
		if !factors.Factorize(mat.NewSymDense(n, curvature)) || factors.SolveVecTo(&step, mat.NewVecDense(n, slope)) != nil {
			break
		}
		length := step.Norm(math.Inf(1))
		for i := range strengths {
			strengths[i] += step.AtVec(i) / max(1, length/longestStep)
		}
		if length < settled || slices.Max(slope) < 1e-14 {
			return nil
		}
	}
	return errors.New("the ratings did not converge")
}
