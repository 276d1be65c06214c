package belief

import (
	"context"
	"errors"
	"fmt"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

// exploration is the chance that an explorer moves at random.
const exploration = 0.3

// selfPlay is a script in which the reference plays itself. Each table that it shows is an exact sample
// of what the mover should believe.
//
// A reviewed player reaches positions that the reference never does, so in half of the games one seat
// explores. Its own moves tell it nothing, and its tables stay exact samples.
// The other seats' do not, once it has strayed.
type selfPlay struct {
	seed  uint64
	games int
	share float64 // of those tables, the part that visit is shown
	// visit also gets a seed, which is independent of the table.
	visit func(t *env.Table, seed uint64) error

	chance    env.Rand
	reference *env.Player
	explorers []explorer // by place
}

type explorer struct {
	seat    int // past the last seat, in a game without one
	strayed bool
}

// run plays the games with a new instance of the reference.
func (s *selfPlay) run(ctx context.Context, g env.Game, reference arena.Entrant) error {
	agent, err := reference.New()
	if err != nil {
		return reference.Blame(err)
	}
	tables := min(s.games, nn.Rows)
	driver := env.NewDriver(g, tables)
	s.reference = driver.Player(fmt.Sprintf("agent %q", reference.Name), agent)
	s.explorers = make([]explorer, tables)
	s.chance.Seed(s.seed)
	return errors.Join(driver.Run(ctx, s), reference.Close(agent))
}

func (s *selfPlay) Deal(t *env.Table) error {
	if s.games == 0 {
		return nil
	}
	s.games--
	s.explorers[t.Place] = explorer{seat: s.chance.IntN(2 * t.Spec.Players)}
	t.Chance.Seed(s.chance.Uint64())
	t.Reset(s.chance.Uint64())
	return nil
}

func (s *selfPlay) Decide(ctx context.Context, t *env.Table) error {
	e := &s.explorers[t.Place]
	explores := t.Seat == e.seat
	if (explores || !e.strayed) && s.chance.Float64() < s.share {
		if err := s.visit(t, s.chance.Uint64()); err != nil {
			return err
		}
	}
	if explores && s.chance.Float64() < exploration {
		e.strayed = true
		a, _ := env.RandomAction(t.View, &s.chance) // Step refuses it if there is none
		return t.Step(a)
	}
	return t.Ask(ctx, s.reference)
}

func (*selfPlay) End(*env.Table) error { return nil }
