package trash

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
	"github.com/trashgym/trashgym/env/internal/enum"
	"github.com/trashgym/trashgym/internal/input"
)

// Rules holds the options in force. The players and their slots are told by [View.Layouts].
type Rules struct {
	Wilds          []Card `json:"wilds"` // any of Jack, Queen and King
	Jokers         bool   `json:"jokers"`
	SwapWilds      bool   `json:"swap_wilds"`
	KingRedraw     bool   `json:"king_redraw"`
	InitialDiscard bool   `json:"initial_discard"`
	OpenDiscards   bool   `json:"open_discards"`
	AllowPass      bool   `json:"allow_pass"`
	LastTurn       bool   `json:"last_turn"`
	Match          Match  `json:"match"`
	Hands          int    `json:"hands"` // counts only in a match of Hands
	Decks          int    `json:"decks"`
	MaxTurns       int    `json:"max_turns"`
}

// Match is how rounds add up to a game.
type Match uint8

// The forms of a match.
const (
	Round  Match = iota // one round decides
	Ladder              // a round's winner has a slot fewer, until one wins with a single slot
	Hands               // a ladder that ends after Rules.Hands rounds at the latest
)

var matchNames = enum.Names[Match]{"round", "ladder", "hands"}

func (r *Rules) wild() (wild cardSet) {
	for _, c := range r.Wilds {
		wild |= c.set()
	}
	if r.Jokers {
		wild |= Joker.set()
	}
	return wild
}

// pack counts the cards in play.
func (r *Rules) pack() (n Counts) {
	for c := Ace; c <= King; c++ {
		n[c] = int8(r.Decks * suits)
	}
	if r.Jokers {
		n[Joker] = int8(r.Decks * jokersPerDeck)
	}
	return n
}

func (r *Rules) packSize() int { return r.Decks*numRanks*suits + int(r.pack()[Joker]) }

type preset struct {
	swapWilds, kingRedraw, initialDiscard bool
	decks                                 [maxPlayers + 1]int // by the number of players
}

var (
	presetNames = []string{"classic", "king-redraw", "locked"}
	presets     = []preset{
		{swapWilds: true, decks: [...]int{2: 1, 2, 2, 3, 3}},
		{swapWilds: true, kingRedraw: true, decks: [...]int{2: 1, 1, 2, 2, 2}},
		{initialDiscard: true, decks: [...]int{2: 1, 1, 1, 2, 2}},
	}
)

// readOptions returns the rules, and the size of each seat's first layout.
func readOptions(o *env.Options) (r Rules, slots []int, err error) {
	players := o.Int("players", minPlayers, minPlayers, maxPlayers, "seats at the table")
	p := presets[o.Choice("preset", presetNames, "in classic a number frees a wild from its slot; king-redraw adds a new card for each King; in locked a wild stays put")]
	o.Var(env.Option{Name: "slots", Default: strconv.Itoa(maxSlots), Values: "1 to 10, or one such number a seat", Help: "cards in a layout at the start"},
		func(text string) (canonical string, err error) {
			slots, canonical, err = parseSlots(text, players)
			return canonical, err
		})
	o.Var(env.Option{Name: "wilds", Default: "J", Values: "any of J, Q, K, or none", Help: "the ranks that can fill any slot"},
		func(text string) (canonical string, err error) {
			r.Wilds, canonical, err = parseWilds(text)
			return canonical, err
		})
	wildKing := slices.Contains(r.Wilds, King)
	r.Jokers = o.Bool("jokers", false, "add two wild Jokers to each deck")
	r.SwapWilds = o.Bool("swap_wilds", p.swapWilds, "a number frees the wild that lies in its slot")
	r.KingRedraw = o.Bool("king_redraw", p.kingRedraw && !wildKing, "a King is discarded for a new card from the stock")
	r.InitialDiscard = o.Bool("initial_discard", p.initialDiscard, "a round begins with one card on the discards")
	r.Decks = o.Int("decks", p.decks[players], 1, maxDecks, "52-card decks shuffled together")

	match := env.Option{Name: "match", Default: Round.String(), Values: strings.Join(matchNames, ", "), Choices: matchNames, Help: "one round; a ladder, in which each win shortens your row until it is gone; or a ladder of so many hands"}
	if o.Typed("hands") {
		match.Default = Hands.String()
	}
	o.Var(match, func(text string) (string, error) {
		err := r.Match.UnmarshalText([]byte(text))
		return r.Match.String(), err
	})
	const usualHands = 5
	r.Hands = o.Int("hands", usualHands, 1, mostHands, "end the ladder after this many rounds; setting it makes hands the default match")
	if r.Hands != usualHands && r.Match != Hands {
		o.Idle("hands", "it counts only under match=hands")
	}
	r.LastTurn = o.Bool("last_turn", false, "when a player finishes, each of the others gets one more turn")
	r.OpenDiscards = o.Bool("open_discards", false, "everyone may look through the discards")
	r.AllowPass = o.Bool("allow_pass", false, "a top discard that does not fit may be taken and put back")
	r.MaxTurns = o.Int("max_turns", 2000, 1, mostTurns, "turns in a round, after which the game is cut off")

	dealt := 0
	for _, n := range slots {
		dealt += n
	}
	return r, slots, cmp.Or(
		check.That(!wildKing || !r.KingRedraw, "rule king_redraw: a wild King cannot also redraw; take K out of wilds, or leave king_redraw off"),
		check.That(r.packSize()-dealt >= minSpare,
			"rule decks: the layouts take %d cards and %d must stay outside them, but decks=%d gives %d; add a deck, or lower slots or players",
			dealt, minSpare, r.Decks, r.packSize()),
	)
}

func parseSlots(text string, players int) (slots []int, canonical string, err error) {
	items := input.List(text)
	if len(items) != 1 && len(items) != players {
		return nil, "", fmt.Errorf("%s has %d numbers: give one, or one for each of the %d players", input.Quote(text), len(items), players)
	}
	slots, names := make([]int, players), make([]string, players)
	for seat := range slots {
		if slots[seat], err = input.Int(items[seat%len(items)], 1, maxSlots); err != nil {
			return nil, "", err
		}
		names[seat] = strconv.Itoa(slots[seat])
	}
	if slices.Min(slots) == slices.Max(slots) {
		names = names[:1]
	}
	return slots, strings.Join(names, ","), nil
}

var wildWords = strings.NewReplacer("jacks", "j", "jack", "j", "queens", "q", "queen", "q", "kings", "k", "king", "k")

func parseWilds(text string) (wilds []Card, canonical string, err error) {
	letters := wildWords.Replace(strings.ToLower(strings.Join(input.List(text), "")))
	switch {
	case letters == "" || letters == "none":
		return []Card{}, "none", nil
	case strings.Contains(letters, "joker"):
		return nil, "", fmt.Errorf("%s names Jokers, which jokers=true adds; wilds takes J, Q and K", input.Quote(text))
	case strings.Trim(letters, "jqk") != "":
		return nil, "", fmt.Errorf("%s is not a set of wilds: give any of J, Q and K, or none", input.Quote(text))
	}
	var names []string
	for c := Jack; c <= King; c++ {
		if strings.Contains(letters, strings.ToLower(c.String())) {
			wilds, names = append(wilds, c), append(names, c.String())
		}
	}
	return wilds, strings.Join(names, ","), nil
}
