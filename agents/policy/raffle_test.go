package policy_test

import (
	"strconv"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

const prizes, picks = 4, 3

// raffle is a game whose mean results are known exactly. Each seat picks a prize three times, and gets its worth
// and some luck. The luck depends on all picks so far, as when they shift a deck. A side takes its seats' sum
// from the other sides, if the game is zero-sum.
type raffle struct {
	players    int
	teams      []int
	payoff     env.Payoff
	worth      [prizes]float64
	luck, unit float64
	dealt      func() // if set, it hears of each deal
}

func init() {
	env.Register(env.Definition{ID: "raffle", New: func(o *env.Options) (env.Game, error) {
		return raffle{players: o.Int("players", 2, 2, 2, "the number of seats")}, nil
	}})
}

// rafflePolicy likes each prize less than the one before.
func rafflePolicy() *policy.Policy {
	net := nn.New(nn.Shape{Inputs: 1, Hidden: []int{8}, Actions: prizes})
	for _, tensor := range net.Tensors() {
		if tensor.Name == "policy.bias" {
			tensor.Set([]float32{0, -6, -12, -18})
		}
	}
	return must(policy.New(&policy.Model{Game: "raffle", LayoutVersion: 1, RulesVersion: 1, Net: net}))
}

// mean returns the mean worth of p's picks. A side's mean reward rises in step with that.
func (g raffle) mean(p *policy.Policy) (worth float64) {
	for prize, chance := range probabilities(g, p, &raffleView{}) {
		worth += chance * g.worth[prize]
	}
	return worth
}

func (g raffle) Spec() env.Spec {
	return env.Spec{
		ID: "raffle", Players: g.players, Teams: g.teams, Payoff: g.payoff, RulesVersion: 1, LayoutVersion: 1,
		Rules:    env.Rules{"players": strconv.Itoa(g.players)},
		Segments: []env.Segment{{Name: "one", Size: 1}}, Actions: []string{"a", "b", "c", "d"},
	}
}

func (g raffle) NewState() env.State { return &raffleState{raffle: g, spec: g.Spec()} }
func (g raffle) NewView() env.View   { return &raffleView{} }

type raffleState struct {
	raffle
	spec   env.Spec
	turn   int
	sums   [4]float64 // by side
	chance env.Rand
}

func (s *raffleState) Reset(seed uint64) {
	s.turn, s.sums = 0, [4]float64{}
	s.chance.Seed(seed)
	if s.dealt != nil {
		s.dealt()
	}
}

func (s *raffleState) Seat() int {
	if s.turn == picks*s.players {
		return env.NoSeat
	}
	return s.turn % s.players
}

func (s *raffleState) Step(a env.Action) error {
	s.chance.Seed(s.chance.Uint64() + uint64(a))
	s.sums[s.spec.Side(s.Seat())] += s.worth[a] + s.luck*(s.chance.Float64()-0.5)
	s.turn++
	return nil
}

func (s *raffleState) Status() env.Status {
	if s.Seat() == env.NoSeat {
		return env.Finished
	}
	return env.Running
}

func (s *raffleState) Result(dst *env.Result) {
	dst.SetWinners(s.players, func(int) bool { return true })
	mean := (s.sums[0] + s.sums[1] + s.sums[2] + s.sums[3]) / float64(s.spec.Sides())
	if !s.spec.ZeroSum() {
		mean = -100 // so that no result is near 0
	}
	for seat := range s.players {
		side := s.spec.Side(seat)
		dst.Rewards[seat] = s.unit * (s.sums[side] - mean) / float64(len(s.spec.Seats(side)))
	}
}

func (s *raffleState) Look(env.View, int)     {}
func (s *raffleState) CopyFrom(src env.State) { *s = *src.(*raffleState) }

type raffleView struct{ Nothing bool }

func (*raffleView) Legal() env.Mask      { return env.MaskOf(0, 1, 2, 3) }
func (*raffleView) Encode(dst []float32) { dst[0] = 1 }
func (*raffleView) Validate() error      { return nil }
func (*raffleView) String() string       { return "Pick a prize.\n" }
