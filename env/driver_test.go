package env_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
)

// duel is a script in which a player has each seat. It notes every game's moves.
type duel struct {
	players []*env.Player
	moves   [][]env.Action // by game
	opening []env.Action
	dealt   int
}

func (d *duel) Deal(t *env.Table) error {
	if d.dealt < len(d.moves) {
		d.dealt++
		t.Number = d.dealt
		t.Chance.Seed(uint64(d.dealt))
		t.Reset(uint64(d.dealt), d.opening...)
	}
	return nil
}

func (d *duel) Decide(ctx context.Context, t *env.Table) error { return t.Ask(ctx, d.players[t.Seat]) }

func (d *duel) End(t *env.Table) error {
	d.moves[t.Number-1] = slices.Clone(t.Moves)
	return nil
}

func playDuel(ctx context.Context, tables int, opening []env.Action, agents ...env.Agent) ([][]env.Action, error) {
	driver := env.NewDriver(must(env.New("leduc", nil)), tables)
	d := &duel{moves: make([][]env.Action, 40), opening: opening}
	for i, agent := range agents {
		d.players = append(d.players, driver.Player(fmt.Sprint("agent ", i), agent))
	}
	return d.moves, driver.Run(ctx, d)
}

type dice struct{}

func (dice) Act(_ context.Context, v env.View, rng *rand.Rand) (env.Action, error) {
	a, _ := env.RandomAction(v, rng)
	return a, nil
}

// batchDice is dice that takes batches, and listens.
type batchDice struct {
	dice
	largest, unanswered, events int
}

func (b *batchDice) HearNext(_ string, events []env.Event) {
	b.unanswered++
	b.events += len(events)
}

func (b *batchDice) ActBatch(ctx context.Context, dst []env.Action, views []env.View, rngs []*rand.Rand) error {
	if b.unanswered != len(views) {
		return fmt.Errorf("it heard of %d tables, and has %d views", b.unanswered, len(views))
	}
	b.largest, b.unanswered = max(b.largest, len(views)), 0
	for i, v := range views {
		dst[i], _ = b.Act(ctx, v, rngs[i])
	}
	return nil
}

func TestBatchesAndEventsChangeNoGame(t *testing.T) {
	want := must(playDuel(t.Context(), 1, nil, dice{}, dice{}))
	batcher := new(batchDice)
	got := must(playDuel(t.Context(), 16, nil, batcher, dice{}))
	if !slices.EqualFunc(got, want, slices.Equal) || batcher.largest != 16 || batcher.events == 0 {
		t.Errorf("the games are %v, want %v; the agent is %+v", got, want, batcher)
	}
}

func TestADriverPlaysTheOpeningFirst(t *testing.T) {
	opening := must(playDuel(t.Context(), 1, nil, dice{}, dice{}))[0][:1]
	for _, moves := range must(playDuel(t.Context(), 4, opening, dice{}, dice{})) {
		if moves[0] != opening[0] || len(moves) < 2 {
			t.Errorf("a game went %v, after the opening %v", moves, opening)
		}
	}
	if _, err := playDuel(t.Context(), 4, []env.Action{99}, dice{}, dice{}); !errors.Is(err, env.ErrIllegal) {
		t.Errorf("an illegal opening gives %v", err)
	}
}

func TestADriverStopsWithItsContext(t *testing.T) {
	cause := errors.New("enough")
	ctx, stop := context.WithCancelCause(t.Context())
	stop(cause)
	if moves, err := playDuel(ctx, 4, nil, dice{}, dice{}); !errors.Is(err, cause) || moves[0] != nil {
		t.Errorf("it played %v, and gave %v", moves[0], err)
	}
}
