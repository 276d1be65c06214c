package training

import (
	"context"
	"math"
	"slices"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
)

// Gain is by how much a run's last policy is ahead of another agent, with its 95% interval.
type Gain struct {
	arena.Rate
	Games int   `json:"games"`           // 0 if it is exact
	Steps int64 `json:"steps,omitempty"` // that the other had learned from in this run
}

// These take the smallest gain that counts. A gain may have both risen and stayed under twice that.
func (g Gain) rose(least float64) bool   { return g.Low > 0 && g.Value > least }
func (g Gain) fell(least float64) bool   { return g.High < 0 && g.Value < -2*least }
func (g Gain) stayed(least float64) bool { return g.High < 2*least }

func (g Gain) reach() float64 { return (g.High - g.Low) / 2 }

// settled reports whether more games are needless. It asks for an interval half as wide again,
// since a match that is looked at several times has several chances to mislead.
func (g Gain) settled(least float64) bool {
	g.Rate = around(g.Value, 1.5*g.reach())
	return g.rose(least) || g.fell(least) || g.stayed(least)
}

// with pools the games of two matches.
func (g Gain) with(o Gain) Gain {
	g.Games += o.Games
	share := float64(o.Games) / float64(g.Games)
	g.Rate = around(g.Value+share*(o.Value-g.Value), math.Hypot((1-share)*g.reach(), share*o.reach()))
	return g
}

func around(value, reach float64) arena.Rate {
	return arena.Rate{Value: value, Low: value - reach, High: value + reach}
}

// Gain returns by how much one of its scores is ahead of an even result.
func (e *Evaluation) Gain(s Score) Gain {
	if s.Margin != nil {
		return Gain{Rate: *s.Margin, Games: s.Games}
	}
	g := e.figure(s)
	if !e.Points {
		even := 1 / float64(max(1, e.Sides()))
		g.Rate = arena.Rate{Value: g.Value - even, Low: g.Low - even, High: g.High - even}
	}
	return g
}

// figure returns a score as a gain over 0.
func (e *Evaluation) figure(s Score) Gain {
	value, ci := s.Figure(e.Points)
	return Gain{Rate: arena.Rate{Value: value, Low: ci[0], High: ci[1]}, Games: s.Games}
}

// contest measures a run's last policy against its earlier ones.
type contest struct {
	*trainer
	verdict *Verdict
	final   *Evaluation
	history []Metrics
	last    *policy.Policy
}

// newContest also says in v how the gains are measured.
func (t *trainer) newContest(v *Verdict, final *Evaluation, history []Metrics) (*contest, error) {
	const z95, leastWins, leastDeviations = 1.96, 0.01, 0.02 // the same, where each of two wins half
	random := final.Opponents[0]
	v.OverRandom = new(final.Gain(random))
	v.Least = leastWins
	if final.Points {
		deviation := final.figure(random).reach() / z95 * math.Sqrt(float64(random.Games))
		v.Least = max(leastDeviations*deviation, leastWins*v.OverRandom.Value)
	}
	switch league := t.config.League; {
	case t.config.method() == byImitation:
	case len(league.Opponents) > 0 && league.OpponentShare == 1:
		v.Opponent = league.Opponents[len(league.Opponents)-1]
	case final.Exploitability != nil: // near an equilibrium, two policies draw however much they differ
		v.Exact = true
		v.Least /= 2
	}
	last, err := policy.New(t.model(t.state, t.Steps))
	return &contest{trainer: t, verdict: v, final: final, history: history, last: last}, err
}

// The two matches together play at most half as many games as the final evaluation did against one bot.
const startShare, halfwayShare = 0.15, 0.35

func (c *contest) overStart(ctx context.Context) (*Gain, error) {
	m, err := c.startModel(ctx)
	if err != nil {
		return nil, err
	}
	return c.over(ctx, m, startShare, c.verdict.Least)
}

// overHalfway returns nil if the run has no policy from about then.
func (c *contest) overHalfway(ctx context.Context, least float64) (*Gain, error) {
	m, err := c.halfwayModel(c.history)
	if m == nil {
		c.verdict.Unkept = err == nil
		return nil, err
	}
	g, err := c.over(ctx, m, halfwayShare, least)
	if g != nil {
		g.Steps = m.Steps
	}
	return g, err
}

// over plays ever more games, until the gain is settled or they are this share of the final ones.
func (c *contest) over(ctx context.Context, m *policy.Model, share, least float64) (*Gain, error) {
	c.onProgress(Progress{Phase: "measuring against its earlier self"})
	earlier, err := policy.New(m)
	if err != nil {
		return nil, err
	}
	if c.verdict.Exact {
		report, err := c.tree.Exploit(ctx, earlier)
		if err != nil {
			return nil, err
		}
		return &Gain{Rate: around(report.Exploitability-*c.final.Exploitability, 0)}, nil
	}
	match, gainOf := c.match(earlier)
	const firstGames = 256
	most := int(share * float64(c.final.Opponents[0].Games))
	var played, gain Gain
	for played.Games < most {
		match.Games = min(max(played.Games, firstGames), most-played.Games)
		match.Seed = env.Derive(c.config.Seed, verdictStream, uint64(played.Games))
		r, err := arena.Play(ctx, match)
		if timeUp(ctx, err) && played.Games > 0 {
			break
		} else if err != nil {
			return nil, err
		}
		played, gain = gainOf(played, ScoreOf(r))
		if gain.settled(least) {
			break
		}
	}
	return &gain, nil
}

// match returns the games that measure the gain over an earlier policy. Its function adds a score of those
// to what was played before, and returns the sum and the gain that it shows.
func (c *contest) match(earlier *policy.Policy) (arena.Match, func(Gain, Score) (sum, gain Gain)) {
	m := arena.Match{Game: c.mix.Games()[0], Threads: c.machine.Team.Size()}
	i := slices.IndexFunc(c.final.Opponents, func(s Score) bool { return s.Opponent == c.verdict.Opponent })
	if i < 0 {
		c.verdict.Opponent = "" // the time may not have sufficed to play it
		m.Entrants = []arena.Entrant{entrant(c.last), entrant(earlier)}
		return m, func(before Gain, s Score) (Gain, Gain) {
			sum := before.with(c.final.Gain(s))
			return sum, sum
		}
	}
	m.Entrants = []arena.Entrant{entrant(earlier), c.rivals[i]}
	now := c.final.figure(c.final.Opponents[i])
	return m, func(before Gain, s Score) (Gain, Gain) {
		sum := before.with(c.final.figure(s))
		return sum, Gain{Rate: around(now.Value-sum.Value, math.Hypot(now.reach(), sum.reach())), Games: sum.Games}
	}
}

func entrant(p *policy.Policy) arena.Entrant {
	return arena.Entrant{Name: "the policy", New: func() (env.Agent, error) { return p, nil }}
}
