package price

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

// pilotGames is how many games the reference plays to size the work up. As many are played at random.
const pilotGames = nn.Rows

// prepare returns the setting for the options' tasks, and the mean number of decisions in the reference's games.
func (o Options) prepare(ctx context.Context) (s setting, decisions float64, _ error) {
	payoff, err := env.PayoffOf(ctx, o.Game)
	if err != nil {
		return s, 0, err
	}
	unit := Unit{Points: payoff != env.Win, Scale: 1, Scores: payoff == env.Scores}
	s = setting{game: o.Game, reference: o.Reference, unit: unit}
	played, err := doHere(ctx, s, playPilot)
	if err != nil {
		return s, 0, err
	}
	usual := stat.Mean(played.rewards, nil)
	farthest := max(floats.Max(played.rewards)-usual, usual-floats.Min(played.rewards))
	if s.unit.Points && farthest > 0 {
		s.unit.Scale = farthest
	}
	return s, float64(played.decisions) / pilotGames, nil
}

// pilot is a script of the reference's games and of random ones, since either may miss the largest rewards.
type pilot struct {
	reference *env.Player
	begun     uint64
	random    []bool // by place
	rewards   []float64
	decisions int // in the reference's games
}

func playPilot(ctx context.Context, p *pricer) (*pilot, error) {
	driver, reference := p.driver(p.game, nn.Rows)
	s := &pilot{reference: reference, random: make([]bool, nn.Rows)}
	return s, driver.Run(ctx, s)
}

func (s *pilot) Deal(t *env.Table) error {
	if s.begun == 2*pilotGames {
		return nil
	}
	s.begun++
	s.random[t.Place] = s.begun > pilotGames
	t.Chance.Seed(s.begun)
	t.Reset(t.Chance.Uint64())
	return nil
}

func (s *pilot) Decide(ctx context.Context, t *env.Table) error {
	if s.random[t.Place] {
		return env.RandomPlay{}.Decide(ctx, t)
	}
	return t.Ask(ctx, s.reference)
}

func (s *pilot) End(t *env.Table) error {
	s.rewards = append(s.rewards, t.Result.Rewards...)
	if !s.random[t.Place] {
		s.decisions += len(t.Moves)
	}
	return nil
}
