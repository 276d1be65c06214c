package war

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/internal/check"
	"github.com/trashgym/trashgym/env/internal/enum"
	"github.com/trashgym/trashgym/internal/input"
)

// The limits of the options.
const (
	maxTorches  = 3
	maxCopies   = 99 // in one row
	maxDeck     = 250
	maxMaxTurns = 100_000
)

// Rules holds the options in force.
type Rules struct {
	Players  int       `json:"players"`
	Deck     []DeckRow `json:"deck"`
	Redraw   Redraw    `json:"redraw"`
	MaxTurns int       `json:"max_turns"`
}

// DeckRow is the copies of one card. Two rows of the same kind differ in their torches.
type DeckRow struct {
	Kind    Kind `json:"card"`
	Copies  int8 `json:"copies"`
	Torches int8 `json:"torches"`
}

func (r DeckRow) card() Card { return Card{r.Kind, r.Torches} }

// Redraw tells when a hand is refilled.
type Redraw uint8

// The values of the option "redraw".
const (
	RedrawPhase     Redraw = iota // at the end of the turn
	RedrawImmediate               // also after each defence card, Repair and Burn
)

var redrawNames = enum.Names[Redraw]{"phase", "immediate"}

// standardDeck has a row for each kind, in their order.
var standardDeck = []DeckRow{
	{Trash1, 18, 0}, {Trash2, 18, 0}, {Trash3, 12, 0},
	{MaceLeft, 4, 0}, {MaceRight, 4, 0}, {MaceBack, 4, 2}, {MaceAny, 3, 1},
	{Shield1, 3, 1}, {Shield2, 4, 0}, {Shield3, 4, 2},
	{Deflect, 6, 2}, {Catapult, 5, 0},
	{Burn1, 2, 1}, {Burn2, 3, 1}, {Burn3, 3, 2},
	{Repair, 4, 2},
}

const standardName = "standard"

func readRules(o *env.Options) (r Rules) {
	r.Players = o.Int("players", minPlayers, minPlayers, MaxPlayers, "The number of players.")
	o.Var(env.Option{
		Name: "deck", Default: standardName,
		Values: fmt.Sprintf(`%s, or rows of card, copies (0 to %d) and torches (0 to %d), like "trash_1, 18, 0; repair, 4, 2"`, standardName, maxCopies, maxTorches),
		Help:   fmt.Sprintf("The whole deck, of at most %d cards. Rows may repeat a card with other torches.", maxDeck),
	}, func(text string) (_ string, err error) {
		r.Deck, err = parseDeck(text)
		return formatDeck(r.Deck), err
	})
	r.Redraw = Redraw(o.Choice("redraw", redrawNames, "Whether a hand is refilled only when the turn ends, or also after each defence card, Repair and Burn."))
	r.MaxTurns = o.Int("max_turns", 1000, 1, maxMaxTurns, "The game is cut off, with no winner, after this many turns.")
	return r
}

// parseDeck returns the rows that have copies, in the order of their cards.
func parseDeck(text string) ([]DeckRow, error) {
	if input.Fold(text) == standardName {
		return standardDeck, nil
	}
	var deck []DeckRow
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == '\n' }) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		row, err := parseRow(line)
		if err == nil && slices.ContainsFunc(deck, func(r DeckRow) bool { return r.card() == row.card() }) {
			err = errors.New("an earlier row has the same card and torches; join the two")
		}
		if err != nil {
			return nil, fmt.Errorf("row %d, %s: %w", len(deck)+1, input.Quote(line), err)
		}
		deck = append(deck, row)
	}
	deck = sortedDeck(slices.DeleteFunc(deck, func(r DeckRow) bool { return r.Copies == 0 }))
	if slices.Equal(deck, standardDeck) {
		return standardDeck, nil // which Encode knows by its address
	}
	return deck, nil
}

func sortedDeck(deck []DeckRow) []DeckRow {
	return slices.SortedFunc(slices.Values(deck), func(a, b DeckRow) int { return a.card().id() - b.card().id() })
}

// parseRow reads "shield 3, 4, 2" or "card=shield 3, copies=4, torches=2". Torches default to 0.
func parseRow(line string) (row DeckRow, err error) {
	columns := []string{"card", "copies", "torches"}
	var cells [3]string
	parts := strings.SplitN(strings.Trim(line, "[](){}, "), ",", len(cells)+1)
	if len(parts) > len(cells) {
		return row, errors.New("a row has only card, copies and torches; put a semicolon between rows")
	}
	for i, part := range parts {
		if at := strings.IndexAny(part, "=:"); at >= 0 {
			if i, err = input.Choice(part[:at], columns); err != nil {
				return row, fmt.Errorf("column %w", err)
			}
			part = part[at+1:]
		}
		if cells[i] != "" {
			return row, fmt.Errorf("%s is given twice", columns[i])
		}
		cells[i] = strings.Trim(part, "\"' \t")
	}
	if cells[0] == "" || cells[1] == "" {
		return row, errors.New(`a row needs a card and its copies, like "trash_1, 18, 0"`)
	}
	if err := row.Kind.UnmarshalText([]byte(cells[0])); err != nil {
		return row, fmt.Errorf("card %w", err)
	}
	copies, err := input.Int(cells[1], 0, maxCopies)
	if err != nil {
		return row, fmt.Errorf("copies %w", err)
	}
	torches, err := input.Int(cmp.Or(cells[2], "0"), 0, maxTorches)
	if err != nil {
		return row, fmt.Errorf("torches %w", err)
	}
	return DeckRow{row.Kind, int8(copies), int8(torches)}, nil
}

func formatDeck(deck []DeckRow) string {
	if slices.Equal(deck, standardDeck) {
		return standardName
	}
	rows := make([]string, len(deck))
	for i, row := range deck {
		rows[i] = fmt.Sprintf("%s, %d, %d", kindNames[row.Kind], row.Copies, row.Torches)
	}
	return strings.Join(rows, "; ")
}

// checkDeck refuses a deck that cannot be dealt or cannot decide a game.
func (r *Rules) checkDeck() error {
	cards, damage := 0, 0
	for _, row := range r.Deck {
		cards += int(row.Copies)
		if row.Kind.IsTrash() {
			damage += int(row.Copies) * row.Kind.Value()
		}
	}
	return cmp.Or(
		check.That(cards >= r.Players*HandSize, "deck has %d cards, and %d players need at least %d", cards, r.Players, r.Players*HandSize),
		check.That(cards <= maxDeck, "deck has %d cards, and the limit is %d", cards, maxDeck),
		check.That(damage >= WallStrength, "deck has Trash for %d damage in all, and it takes %d to fell a wall", damage, WallStrength),
	)
}
