package search

import (
	"math/rand/v2"
	"testing"

	"github.com/trashgym/trashgym/env"
)

// riddle is a game whose best line shows whether a searcher keeps secrets where they belong.
// Seat 0 settles for a small reward, or dares. Then a coin has to be called, at a stake of 1.
type riddle struct {
	caller int     // the seat that calls; seat 0 wins by its own right call, or by the other's wrong one
	early  bool    // seat 0 sees the coin from the start
	late   bool    // or once it has dared
	sure   float64 // the reward for settling
}

const (
	settle env.Action = iota
	dare
	hidden = -1
)

type riddleState struct {
	riddle
	coin, seat int
	dared      bool
	reward     float64
}

type riddleView struct {
	env.View
	coin  int
	dared bool
}

func (riddle) Spec() env.Spec {
	return env.Spec{Players: 2, Segments: []env.Segment{{Size: 1}}, Actions: []string{"0", "1"}}
}

func (r riddle) NewState() env.State { return &riddleState{riddle: r} }
func (riddle) NewView() env.View     { return &riddleView{} }

func (riddle) Deal(dst env.State, v env.View, seed uint64) error {
	if dst.Reset(seed); v.(*riddleView).coin != hidden {
		dst.(*riddleState).coin = v.(*riddleView).coin
	}
	return nil
}

func (s *riddleState) Reset(seed uint64)  { *s = riddleState{riddle: s.riddle, coin: int(seed % 2)} }
func (s *riddleState) Seat() int          { return s.seat }
func (s *riddleState) Status() env.Status { panic("search goes by Seat") }
func (s *riddleState) CopyFrom(env.State) { panic("search only deals") }
func (s *riddleState) Result(dst *env.Result) {
	dst.Rewards, dst.Shares = []float64{s.reward, -s.reward}, []float64{0.5, 0.5}
}

func (s *riddleState) Step(a env.Action) error {
	switch {
	case !s.dared && a == dare:
		s.dared, s.seat = true, s.caller
	case !s.dared:
		s.reward, s.seat = s.sure, env.NoSeat
	case (int(a) == s.coin) == (s.caller == 0):
		s.reward, s.seat = 1, env.NoSeat
	default:
		s.reward, s.seat = -1, env.NoSeat
	}
	return nil
}

func (s *riddleState) Look(dst env.View, seat int) {
	v := dst.(*riddleView)
	if v.coin, v.dared = hidden, s.dared; seat == 0 && (s.early || s.late && s.dared) {
		v.coin = s.coin
	}
}

func (*riddleView) Legal() env.Mask        { return env.MaskOf(settle, dare) }
func (v *riddleView) Encode(dst []float32) { dst[0] = float32(v.coin) }

func TestSecretsStayWhereTheyAre(t *testing.T) {
	for name, c := range map[string]struct {
		riddle
		want env.Action
	}{
		"it cannot plan on a coin that it will not see": {riddle{sure: 0.4}, settle},
		"it plans on a coin that it will see":           {riddle{late: true, sure: 0.4}, dare},
		"the other seat does not learn its coin":        {riddle{caller: 1, early: true, sure: -0.4}, dare},
		"nor does the other seat play along":            {riddle{caller: 1, early: true, sure: 0.4}, settle},
	} {
		agent, err := New(c.riddle, nil, DefaultSimulations)
		if err != nil {
			t.Fatal(err)
		}
		for seed := range uint64(10) {
			table, v := c.NewState(), c.NewView()
			table.Reset(seed)
			table.Look(v, 0)
			if have, err := agent.Act(t.Context(), v, rand.New(rand.NewPCG(seed, 0))); have != c.want || err != nil {
				t.Errorf("%s, but with seed %d it chose %d (%v)", name, seed, have, err)
			}
		}
	}
}
