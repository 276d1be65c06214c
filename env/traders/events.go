package traders

import (
	"fmt"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/phrase"
)

// eventKind names an event. The comments say what the number that comes with it is.
type eventKind uint8

const (
	dealt eventKind = iota
	began           // the turn
	wasDown
	held
	wasBroke
	foundNoCoin
	played
	ordered
	revealed
	reacted // the Card
	cancelled
	charted
	repriced // the price
	swapped  // the other seat
	paidFee  // dollars
	taxed    // dollars
	bought   // coins, which are still on the pile
	wasGiven // the same
	sold     // the Return action
	shuffled
	drewToHand // the Card
	drewTwo
	discarded // the Card
	pulledRug
	cashedOut // Stop Losses
	ended
)

func (s *state) emit(what eventKind, seat, n int) {
	if s.log != nil {
		s.narrate(what, seat, n)
	}
}

func (s *state) narrate(what eventKind, seat, n int) {
	who, p := phrase.Seat(seat), &s.Pending
	open := func(kind, format string, args ...any) { s.log.Add(kind, seat, fmt.Sprintf(format, args...)) }
	secret := func(kind, public, private string) {
		s.log.AddSecret(kind, seat, fmt.Sprintf("%s %s: %s.", who, public, private), fmt.Sprintf("%s %s.", who, public))
	}
	switch what {
	case dealt:
		secret("deal", "received "+phrase.Count(s.seats[seat].Cards, "card"), s.private[seat].Hand.list())
	case began:
		open("turn", "%s began turn %d.", who, n)
	case wasDown:
		open("skip", "%s lost the action and the trade to Server Down.", who)
	case held:
		open("skip", "%s held on and did not trade.", who)
	case wasBroke:
		open("skip", "%s went broke and could not trade.", who)
	case foundNoCoin:
		open("skip", "%s had no coin to sell and none to buy.", who)
	case played:
		open("play", "%s played %s.", who, p.phrase())
	case ordered:
		open("trade", "%s placed %s at $%d.", who, p.phrase(), s.Price)
	case revealed:
		open("reveal", "%s drew %s.", who, p.phrase())
	case reacted:
		open("react", "%s answered with %s.", who, Card(n).title())
	case cancelled:
		open("cancel", "That cancelled %s.", p.phrase())
	case charted:
		top := s.appendTop(nil, int(s.seats[seat].Charted))
		secret("chart", "looked at the top of the deck", titles(top))
	case repriced:
		open("price", "The price became $%d.", n)
	case swapped:
		if gave, got := s.seats[n].Cash, s.seats[seat].Cash; gave == got {
			open("cash", "%s swapped cash with %s, but both had $%d.", who, phrase.Seat(n), got)
		} else {
			open("cash", "%s swapped cash with %s, giving $%d and getting $%d.", who, phrase.Seat(n), gave, got)
		}
	case paidFee:
		open("cash", "%s %s to %s.", who, payment(n), phrase.Seat(int(p.Target)))
	case taxed:
		open("cash", "%s %s in tax.", who, payment(n))
	case bought:
		secret("coins", fmt.Sprintf("bought %s for $%d", phrase.Count(n, "coin"), n*int(s.Price)), coinKinds(n, s.stopLosses.top(n).count()))
	case wasGiven:
		if n == 0 {
			open("coins", "%s got no coin from the empty pile.", who)
		} else {
			secret("coins", "got a free coin", coinKinds(n, s.stopLosses.top(n).count()))
		}
	case sold:
		coin, place := returnOf(env.Action(n))
		secret("sell", fmt.Sprintf("sold a coin for $%d and put it %s", s.Price, placePhrases[place]), "a "+coin.title())
	case shuffled:
		open("shuffle", "The coin pile was shuffled.")
	case drewToHand:
		secret("draw", "drew a hand card", Card(n).title())
	case drewTwo:
		drawn := s.private[seat].Drawn
		secret("draw", "drew two cards and could resolve only one", titles([]Card{drawn.First, drawn.Second}))
	case discarded:
		open("discard", "%s discarded %s.", who, Card(n).title())
	case pulledRug:
		open("rug", "%s drew the Rug Pull.", who)
	case cashedOut:
		sale := "had no Stop Loss"
		if n > 0 {
			sale = fmt.Sprintf("had to sell %s at $%d", phrase.Count(n, "Stop Loss"), s.Price)
		}
		open("score", "%s %s, and ended with $%d and %s.", who, sale, s.seats[seat].Cash, phrase.Count(s.seats[seat].Coins, "coin"))
	case ended:
		open("end", "%s", s.verdict())
	}
}

func payment(dollars int) string {
	if dollars == 0 {
		return "had no cash to pay"
	}
	return fmt.Sprintf("paid $%d", dollars)
}

// verdict says who won, and why.
func (s *state) verdict() string {
	var winners, level []string
	var best Seat
	for seat, p := range s.seats[:s.players] {
		if s.wins(seat) {
			winners, best = append(winners, phrase.Seat(seat)), p
		}
	}
	for seat, p := range s.seats[:s.players] {
		if p.Cash == best.Cash && !s.wins(seat) {
			level = append(level, phrase.Seat(seat))
		}
	}
	who, coins := phrase.And(winners), phrase.Count(best.Coins, "coin")
	switch {
	case len(level) > 0:
		return fmt.Sprintf("%s tied with %s for the least cash, $%d, and won by holding the most coins, %d.",
			who, phrase.And(level), best.Cash, best.Coins)
	case len(winners) > 1:
		return fmt.Sprintf("%s shared the win, with the least cash, $%d, and %s each.", who, best.Cash, coins)
	}
	return fmt.Sprintf("%s won with the least cash, $%d.", who, best.Cash)
}
