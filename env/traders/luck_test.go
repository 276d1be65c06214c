package traders

import (
	"math"
	"testing"
)

// lucky fails unless the table has this surprise, and each seat that surprise times its reward.
func (s scene) lucky(surprise float64, rewards ...float64) {
	s.t.Helper()
	for seat, reward := range rewards {
		if have := s.Luck(seat); math.Abs(have.Surprise-surprise) > 1e-6 || math.Abs(have.Reward-surprise*reward) > 1e-6 {
			s.t.Fatalf("seat %d has %+v, want the surprise %g at the reward %g", seat, have, surprise, reward)
		}
	}
}

// Each deck has 12 cards. Seat 0 buys a coin for $2, and then draws.
func TestLuck(t *testing.T) {
	s := newScene(t, []Card{Hodl}, rich(), rich())
	s.do(Done, Buy(1))
	s.lucky(-1.0/12, 1, -1) // the leader misses a win

	s = newScene(t, []Card{RugPull}, rich(), rich())
	s.do(Done, Buy(1))
	s.lucky(11.0/12, 1, -1)

	s = newScene(t, []Card{Hodl}, rich(), player{cash: 5, coins: 1, stopLosses: 1})
	s.do(Done, Buy(1))
	s.lucky(-1.0/12, 1, -1) // the Stop Loss would be sold, which makes $7

	s = newScene(t, []Card{Hodl}, rich(), player{cash: 6, coins: 1}, rich())
	s.do(Done, Buy(1))
	s.lucky(-1.0/12, 0.25, 0.25, -0.5) // two seats would share the win

	s = newScene(t, []Card{Hodl}, rich(FUD), rich())
	s.hold(0, FUD)
	s.do(Done, Buy(1))
	s.lucky(-2.0/12, 1, -1) // a short hand draws two
}

func TestWhatASeatHasChartedIsNoSurprise(t *testing.T) {
	for _, top := range []Card{Hodl, RugPull} {
		s := newScene(t, []Card{top}, rich(), rich())
		s.seats[1].Charted = 1
		s.do(Done, Buy(1))
		s.lucky(0, 1, -1)
	}
}
