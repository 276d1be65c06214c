package gametest

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/trashgym/trashgym/env"
)

// The sizes of the game of [Market].
const (
	Stalls      = 20
	marketTurns = 16
)

// Market defines a game with any number of actions, of which few are legal. The actions are goods, and each of
// the [Stalls] offers one from its own share of them. Two seats pick in turn, and the higher sum of prices wins.
// Nothing shows a price, so a policy has to learn that of each good.
// The first goods have the prices given, from 0 to 10, and the rest are drawn.
func Market(id string, goods int, prices ...int) env.Definition {
	spec := env.Spec{ID: id, Players: 2, RulesVersion: 1, LayoutVersion: 1, Segments: []env.Segment{
		{Name: "turn", Size: marketTurns + 1, Fields: []string{"turn"}, Encoding: "1 at its number"},
		{Name: "lead", Size: 1, Fields: []string{"lead"}, Encoding: "lead / 10"},
	}}
	for good := range goods {
		spec.Actions = append(spec.Actions, "good_"+strconv.Itoa(good))
		if good >= len(prices) {
			prices = append(prices, int(env.Derive(1, uint64(good))%10))
		}
	}
	return env.Definition{ID: id, New: func(o *env.Options) (env.Game, error) {
		o.Int("players", 2, 2, 2, "the number of seats")
		g := market{spec, prices}
		g.spec.Rules = o.Resolved()
		return g, nil
	}}
}

type market struct {
	spec   env.Spec
	prices []int
}

func (g market) Spec() env.Spec      { return g.spec }
func (g market) NewState() env.State { return &marketState{prices: g.prices} }
func (g market) NewView() env.View   { return &marketView{goods: len(g.spec.Actions)} }

func (g market) Deal(dst env.State, v env.View, seed uint64) error {
	s, seen := dst.(*marketState), v.(*marketView)
	s.turn, s.offers, s.sums = seen.Turn, seen.Offers, [2]int{}
	s.sums[s.turn%2] = seen.Lead
	s.chance.Seed(seed)
	return nil
}

type marketState struct {
	prices []int
	turn   int
	sums   [2]int
	offers [Stalls]env.Action
	chance env.Rand
}

func (s *marketState) Reset(seed uint64) {
	*s = marketState{prices: s.prices}
	s.chance.Seed(seed)
	s.restock()
}

func (s *marketState) restock() {
	for stall := range s.offers {
		from, to := stall*len(s.prices)/Stalls, (stall+1)*len(s.prices)/Stalls
		s.offers[stall] = env.Action(from + s.chance.IntN(to-from))
	}
}

func (s *marketState) Step(a env.Action) error {
	if s.turn == marketTurns || !slices.Contains(s.offers[:], a) {
		return fmt.Errorf("%w: %d", env.ErrIllegal, a)
	}
	s.sums[s.turn%2] += s.prices[a]
	s.turn++
	s.restock()
	return nil
}

func (s *marketState) Seat() int {
	if s.turn == marketTurns {
		return env.NoSeat
	}
	return s.turn % 2
}

func (s *marketState) Status() env.Status {
	if s.turn == marketTurns {
		return env.Finished
	}
	return env.Running
}

func (s *marketState) Look(dst env.View, seat int) {
	*dst.(*marketView) = marketView{s.turn, s.sums[seat] - s.sums[1-seat], seat == s.Seat(), s.offers, len(s.prices)}
}

func (s *marketState) Result(dst *env.Result) {
	dst.SetWinners(2, func(seat int) bool { return s.sums[seat] >= s.sums[1-seat] })
	dst.Turns = s.turn
}

func (s *marketState) CopyFrom(src env.State) { *s = *src.(*marketState) }

type marketView struct {
	Turn   int                `json:"turn"`
	Lead   int                `json:"lead"`
	ToMove bool               `json:"to_move"`
	Offers [Stalls]env.Action `json:"offers"`
	goods  int
}

func (v *marketView) Legal() env.Mask { return env.Mask{} }

func (v *marketView) AppendLegal(dst []env.Action) []env.Action {
	if !v.ToMove {
		return dst
	}
	return append(dst, v.Offers[:]...)
}

func (v *marketView) Encode(dst []float32) {
	clear(dst)
	dst[v.Turn], dst[marketTurns+1] = 1, float32(v.Lead)/10
}

func (v *marketView) Validate() error {
	if v.Turn < 0 || v.Turn > marketTurns || max(v.Lead, -v.Lead) > 10*marketTurns {
		return fmt.Errorf("turn %d cannot have the lead %d", v.Turn, v.Lead)
	}
	return env.CheckLegal(v.Offers[:], v.goods)
}

func (v *marketView) String() string { return fmt.Sprintf("Turn %d, %+d.\n", v.Turn, v.Lead) }
