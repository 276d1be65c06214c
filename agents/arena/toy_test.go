package arena

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
)

// toy is a game with known win rates. In a share luck of the deals seat 0 wins unasked. In the rest
// each seat in turn bids 0 or 1, and the highest bids share the win.
type toy struct {
	players  int
	luck     float64
	truncate bool
}

func (g toy) Spec() env.Spec {
	return env.Spec{ID: "toy", Players: g.players, Actions: []string{"low", "high"}}
}
func (g toy) NewState() env.State { return &toyState{toy: g} }
func (toy) NewView() env.View     { return new(toyView) }

type toyState struct {
	toy
	lucky bool
	bids  []env.Action
	log   *env.Log
}

func (s *toyState) Reset(seed uint64) {
	var chance env.Rand
	chance.Seed(seed)
	s.lucky, s.bids = chance.Float64() < s.luck, s.bids[:0]
	if s.log != nil {
		s.log.AddSecret("deal", 0, "own", "other")
	}
}

func (s *toyState) Seat() int {
	if s.lucky || len(s.bids) == s.players {
		return env.NoSeat
	}
	return len(s.bids)
}

func (s *toyState) Step(a env.Action) error {
	if a != 0 && a != 1 {
		return env.ErrIllegal
	}
	if s.log != nil {
		s.log.Add("bid", s.Seat(), fmt.Sprint("bid by ", s.Seat()))
	}
	s.bids = append(s.bids, a)
	return nil
}

func (s *toyState) Status() env.Status {
	switch {
	case s.Seat() != env.NoSeat:
		return env.Running
	case s.truncate:
		return env.Truncated
	}
	return env.Finished
}

func (s *toyState) Result(dst *env.Result) {
	var top env.Action
	for _, bid := range s.bids {
		top = max(top, bid)
	}
	dst.Turns = len(s.bids)
	dst.SetWinners(s.players, func(seat int) bool {
		return s.truncate || s.lucky && seat == 0 || !s.lucky && s.bids[seat] == top
	})
}

func (s *toyState) Look(dst env.View, seat int) { dst.(*toyView).Seat = seat }
func (s *toyState) CopyFrom(env.State)          { panic("a match copies no table") }
func (s *toyState) SetLog(log *env.Log)         { s.log = log }

type toyView struct{ Seat int }

func (*toyView) Legal() env.Mask  { return env.MaskOf(0, 1) }
func (*toyView) Encode([]float32) {}
func (*toyView) Validate() error  { return nil }
func (*toyView) String() string   { return "toy" }

// bidder bids high with this chance.
type bidder float64

func (b bidder) Act(_ context.Context, _ env.View, rng *rand.Rand) (env.Action, error) {
	if rng.Float64() < float64(b) {
		return 1, nil
	}
	return 0, nil
}

// batchBidder is a bidder that takes batches, and notes the largest.
type batchBidder struct {
	bidder
	largest int
}

func (b *batchBidder) ActBatch(ctx context.Context, dst []env.Action, views []env.View, rngs []*rand.Rand) error {
	b.largest = max(b.largest, len(views))
	for i, v := range views {
		dst[i], _ = b.Act(ctx, v, rngs[i])
	}
	return nil
}

type actFunc func(context.Context) (env.Action, error)

func (f actFunc) Act(ctx context.Context, _ env.View, _ *rand.Rand) (env.Action, error) {
	return f(ctx)
}

func enter(name string, a env.Agent) Entrant {
	return Entrant{Name: name, New: func() (env.Agent, error) { return a, nil }}
}

func bidders(chances ...float64) (entrants []Entrant) {
	for _, p := range chances {
		entrants = append(entrants, enter(fmt.Sprint(p), bidder(p)))
	}
	return entrants
}
