package gametest

import (
	"fmt"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
)

// Hanabi is the small game of that name, for two partners who each see only the other's hand: two colours,
// two cards in hand, three hints and one life. It pays the cards played, out of 10. The rule "keep" says
// whether they still count after a wrong card has ended the game.
func Hanabi() env.Definition {
	return env.Definition{
		ID: "hanabi", Title: "Small Hanabi", Summary: "Play two suits in order, without seeing your own cards.",
		New: func(o *env.Options) (env.Game, error) {
			o.Int("players", 2, 2, 2, "the number of seats")
			keep := o.Bool("keep", true, "whether a lost life keeps the points made")
			return &hanabiGame{keep: keep, spec: env.Spec{
				ID: "hanabi", Players: 2, Teams: []int{0, 0}, Payoff: env.Scores,
				Rules: o.Resolved(), RulesVersion: 1, LayoutVersion: 1,
				Actions: []string{
					"play_0", "play_1", "discard_0", "discard_1", "hint_red", "hint_blue",
					"hint_1", "hint_2", "hint_3", "hint_4", "hint_5",
				},
				Segments: []env.Segment{{Name: "table", Size: hanabiInputs, Encoding: "each field, one-hot"}},
			}}, nil
		},
	}
}

const (
	hanabiColours, hanabiRanks = 2, 5
	hanabiKinds                = hanabiColours * hanabiRanks // a card is its colour * hanabiRanks + its rank
	hanabiDeck                 = 20
	hanabiHand                 = 2
	hanabiHints                = 3

	// The first action of each kind.
	hanabiDiscard    = hanabiHand
	hanabiHintColour = hanabiDiscard + hanabiHand
	hanabiHintRank   = hanabiHintColour + hanabiColours
	hanabiActions    = hanabiHintRank + hanabiRanks

	hanabiInputs = 2*hanabiHand*(hanabiKinds+2) + hanabiHand*hanabiKinds + // the hands
		hanabiColours*(hanabiRanks+1) + 3*hanabiKinds + hanabiHints + 1 + hanabiDeck - 2*hanabiHand + 1 + // the table
		hanabiActions + hanabiHand + 1 // the last move, and whose turn it is
)

type hanabiGame struct {
	spec env.Spec
	keep bool
}

func (g *hanabiGame) Spec() env.Spec      { return g.spec }
func (g *hanabiGame) NewState() env.State { return &hanabiState{keep: g.keep} }
func (g *hanabiGame) NewView() env.View   { return new(hanabiView) }

// hanabiClue is what the hints have said of a card.
type hanabiClue struct {
	Not          uint16 // a bit for each kind that is ruled out
	Colour, Rank bool   // whether it was told
}

// hanabiTable is what both seats know.
type hanabiTable struct {
	Stacks       [hanabiColours]int
	Discards     [hanabiKinds]int
	Hints, Drawn int
	Last         int              // the last action, or -1
	Touched      [hanabiHand]bool // by that, if it was a hint
}

type hanabiState struct {
	hanabiTable
	deck            [hanabiDeck]int
	hands           [2][hanabiHand]int // the oldest card first
	clues           [2][hanabiHand]hanabiClue
	turn, lastTurns int
	keep, lost      bool
}

func (s *hanabiState) Reset(seed uint64) {
	*s = hanabiState{keep: s.keep, lastTurns: 2}
	s.Hints, s.Last, s.Drawn = hanabiHints, -1, 2*hanabiHand
	ranks := [...]int{0, 0, 0, 1, 1, 2, 2, 3, 3, 4}
	for i := range s.deck {
		s.deck[i] = i/len(ranks)*hanabiRanks + ranks[i%len(ranks)]
	}
	var chance env.Rand
	chance.Seed(seed)
	rand.New(&chance).Shuffle(hanabiDeck, func(i, j int) { s.deck[i], s.deck[j] = s.deck[j], s.deck[i] })
	copy(s.hands[0][:], s.deck[:])
	copy(s.hands[1][:], s.deck[hanabiHand:])
}

func (s *hanabiState) Step(action env.Action) error {
	a, seat := int(action), s.Seat()
	if seat == env.NoSeat || !s.allows(a, s.hands[1-seat]) {
		return fmt.Errorf("%w: %d", env.ErrIllegal, a)
	}
	if s.Drawn == hanabiDeck {
		s.lastTurns--
	}
	s.Last, s.Touched = a, [hanabiHand]bool{}
	s.turn++
	switch {
	case a < hanabiDiscard:
		s.play(s.take(seat, a))
	case a < hanabiHintColour:
		s.Discards[s.take(seat, a-hanabiDiscard)]++
		s.Hints++
	default:
		s.hint(1-seat, a)
	}
	return nil
}

// take replaces a card. Once the deck is out, a seat has no further turn, so its hand no longer matters.
func (s *hanabiState) take(seat, place int) (card int) {
	hand, clues := &s.hands[seat], &s.clues[seat]
	card = hand[place]
	copy(hand[place:], hand[place+1:])
	copy(clues[place:], clues[place+1:])
	clues[hanabiHand-1] = hanabiClue{}
	if s.Drawn < hanabiDeck {
		hand[hanabiHand-1] = s.deck[s.Drawn]
		s.Drawn++
	}
	return card
}

func (s *hanabiState) play(card int) {
	stack := &s.Stacks[card/hanabiRanks]
	if *stack != card%hanabiRanks {
		s.lost = true
		return
	}
	*stack++
	if *stack == hanabiRanks {
		s.Hints = min(s.Hints+1, hanabiHints)
	}
}

func (s *hanabiState) hint(seat, a int) {
	s.Hints--
	for place, card := range s.hands[seat] {
		clue, touched := &s.clues[seat][place], hanabiTouches(a, card)
		s.Touched[place] = touched
		clue.Colour = clue.Colour || touched && a < hanabiHintRank
		clue.Rank = clue.Rank || touched && a >= hanabiHintRank
		for kind := range hanabiKinds {
			if hanabiTouches(a, kind) != touched {
				clue.Not |= 1 << kind
			}
		}
	}
}

func hanabiTouches(hint, card int) bool {
	return hint == hanabiHintColour+card/hanabiRanks || hint == hanabiHintRank+card%hanabiRanks
}

func (t *hanabiTable) allows(a int, partner [hanabiHand]int) bool {
	switch {
	case a < hanabiDiscard:
		return a >= 0
	case a < hanabiHintColour:
		return t.Hints < hanabiHints
	}
	return t.Hints > 0 && (hanabiTouches(a, partner[0]) || hanabiTouches(a, partner[1]))
}

func (s *hanabiState) score() int { return s.Stacks[0] + s.Stacks[1] }

func (s *hanabiState) Seat() int {
	if s.lost || s.lastTurns == 0 || s.score() == hanabiKinds {
		return env.NoSeat
	}
	return s.turn % 2
}

func (s *hanabiState) Status() env.Status {
	if s.Seat() == env.NoSeat {
		return env.Finished
	}
	return env.Running
}

func (s *hanabiState) Look(dst env.View, seat int) {
	*dst.(*hanabiView) = hanabiView{
		s.hanabiTable, s.hands[1-seat], [2][hanabiHand]hanabiClue{s.clues[seat], s.clues[1-seat]}, seat == s.Seat(),
	}
}

func (s *hanabiState) Result(dst *env.Result) {
	score := float64(s.score())
	if s.lost && !s.keep {
		score = 0
	}
	dst.SetScores(score, score)
	dst.Turns = s.turn
}

func (s *hanabiState) CopyFrom(src env.State) { *s = *src.(*hanabiState) }

type hanabiView struct {
	hanabiTable
	Partner [hanabiHand]int
	Clues   [2][hanabiHand]hanabiClue // the seat's own first
	ToMove  bool
}

func (v *hanabiView) Legal() env.Mask {
	legal := make([]env.Action, 0, hanabiActions)
	for a := range hanabiActions {
		if v.ToMove && v.allows(a, v.Partner) {
			legal = append(legal, env.Action(a))
		}
	}
	return env.MaskOf(legal...)
}

func (v *hanabiView) Encode(dst []float32) {
	clear(dst)
	oneHot := func(value, size int) {
		if value >= 0 {
			dst[value] = 1
		}
		dst = dst[size:]
	}
	flag := func(set bool) {
		if set {
			dst[0] = 1
		}
		dst = dst[1:]
	}
	for _, hand := range v.Clues {
		for _, clue := range hand {
			for kind := range hanabiKinds {
				flag(clue.Not>>kind&1 == 0)
			}
			flag(clue.Colour)
			flag(clue.Rank)
		}
	}
	for _, card := range v.Partner {
		oneHot(card, hanabiKinds)
	}
	for _, height := range v.Stacks {
		oneHot(height, hanabiRanks+1)
	}
	for _, count := range v.Discards {
		oneHot(count-1, 3)
	}
	oneHot(v.Hints, hanabiHints+1)
	oneHot(hanabiDeck-v.Drawn, hanabiDeck-2*hanabiHand+1)
	oneHot(v.Last, hanabiActions)
	for _, touched := range v.Touched {
		flag(touched)
	}
	flag(v.ToMove)
}

func (v *hanabiView) Validate() error { return nil }
func (v *hanabiView) String() string  { return fmt.Sprintf("%+v\n", *v) }
