package traders

import (
	"math"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/obs"
	"github.com/trashgym/trashgym/env/internal/packed"
)

// Luck tells how the timing of the Rug Pull has treated a seat. It makes the table an [env.SuddenDeath].
func (s *state) Luck(seat int) env.Luck {
	n := float64(s.players)
	return env.Luck{Surprise: s.surprise, Reward: (n*s.lucky[seat] - s.surprise) / (n - 1)}
}

// noteLuck comes before a draw of n cards, which pulls the rug or not.
func (s *state) noteLuck(n int, pulled bool) {
	deck, charted, best, winners := int(s.Deck), 0, int32(math.MaxInt32), 0
	var ranks [maxPlayers]int32
	for seat, p := range s.seats[:s.players] {
		stopLosses := s.private[seat].StopLosses
		ranks[seat] = rank(p.Cash+int32(stopLosses)*int32(s.Price), p.Coins-stopLosses)
		charted, best = max(charted, int(p.Charted)), min(best, ranks[seat])
	}
	if slices.Contains(s.deck[deck-charted:deck], RugPull) {
		return // somebody knows just when it comes
	}
	places := s.game.rules.rugPlaces(deck - charted)
	surprise := float64(obs.Flag(pulled) - rugRange{deck - places, places}.chance(n))
	s.surprise += surprise
	for _, r := range ranks[:s.players] {
		winners += packed.Bit(r == best)
	}
	for seat, r := range ranks[:s.players] {
		s.lucky[seat] += surprise * float64(obs.Flag(r == best)*reciprocal[winners])
	}
}
