package balance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/internal/hand"
	"github.com/trashgym/trashgym/analysis/internal/price"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/terminal"
)

// Card is what one more copy of a card does to the result, in place of an average card.
type Card = price.Card

// Ranking is what the cards are worth.
type Ranking struct {
	Cards        []Card   `json:"cards"`                    // the strongest first
	Unranked     []string `json:"unranked_cards,omitempty"` // held too seldom, or always
	CardsMissing string   `json:"cards_missing,omitempty"`  // why none is ranked
	CardsPath    string   `json:"cards_path,omitempty"`     // where in the view they were read
	CardDeals    int      `json:"card_deals"`               // games whose opening hands were compared
	CardPicks    int      `json:"card_picks"`               // choices at which each card on offer was tried
}

// measureCards takes the reader of the game's hands, or nil if it has none.
func (o Options) measureCards(ctx context.Context, t *Table, g env.Game, agent arena.Entrant, r *hand.Reader) error {
	if r == nil {
		t.Cards = []Card{}
		t.CardsMissing = "No cards are ranked, since this game's view shows no hand of cards. " +
			"If a player's cards go by another name there, give it with --cards."
		return nil
	}
	const timesAMatch, mostGames = 4, 400_000 // a card is in only some of the games
	found, err := o.pricing(g, agent).Cards(ctx, *r, min(timesAMatch*o.Games, mostGames), o.Stage)
	t.Ranking = Ranking{
		Cards: found.Cards, Unranked: found.Unranked,
		CardsPath: r.Path.String(), CardDeals: found.Deals, CardPicks: found.Picks,
	}
	switch {
	case found.Deals+found.Picks == 0:
		t.CardsMissing = fmt.Sprintf("No cards are ranked: every game begins with the same ones at %s, and no choice "+
			"was seen to add one. If players gain cards elsewhere, say where with --cards.", t.CardsPath)
	case len(found.Cards) == 0:
		t.CardsMissing = fmt.Sprintf("No cards are ranked, since none of those at %s was held often enough. "+
			"Raise --games, or if copies of a card differ, say what names it, as in --cards 'hand[].type'.",
			t.CardsPath)
	}
	return err
}

func worthOf(c Card) estimate { return estimate{c.Worth, c.CI95} }

// standsOut reports whether a worth, or a difference of two, is more than luck. The more cards there are,
// the further the luckiest of them strays.
func (t Table) standsOut(e estimate) bool {
	const falseAlarms = 0.01 // to each side, in a game whose cards are all alike
	return e.beyond(max(clearly, distuv.UnitNormal.Quantile(1-falseAlarms/float64(len(t.Cards)))))
}

func (t Table) cardFindings() []string {
	var strong, weak []Card
	reach := 0.0
	for _, c := range t.Cards {
		reach = max(reach, c.CI95[1], -c.CI95[0])
		if t.standsOut(worthOf(c)) && c.Worth > 0 {
			strong = append(strong, c)
		} else if t.standsOut(worthOf(c)) {
			weak = append(weak, c)
		}
	}
	if strong == nil && weak == nil {
		const alike = "No card is shown to be stronger or weaker than the rest. " +
			"Any that is makes a difference of at most about %s."
		return []string{fmt.Sprintf(alike, t.difference(reach))}
	}
	slices.Reverse(weak)
	return []string{t.extremeFinding(strong, "strong", "above"), t.extremeFinding(weak, "weak", "below")}
}

// extremeFinding tells of the cards that stand out to one side, which come with the furthest first.
func (t Table) extremeFinding(cards []Card, adjective, side string) string {
	if len(cards) == 0 {
		return fmt.Sprintf("No card is clearly %s average.", side)
	}
	first := cards[0]
	finding := fmt.Sprintf("The %sest card is %s: a player who has it in place of an average card %s.",
		adjective, first.Name, t.gains(first.Worth))
	level := 1
	for level < len(cards) && !worthOf(first).minus(worthOf(cards[level])).clear() {
		level++
	}
	if level > 1 {
		finding += fmt.Sprintf(" Too close to tell from it: %s.", t.listCards(cards[1:level]))
	}
	if level < len(cards) {
		finding += fmt.Sprintf(" Also %s average, by less: %s.", side, t.listCards(cards[level:]))
	}
	return finding
}

func (t Table) listCards(cards []Card) string {
	var names []string
	for _, c := range cards {
		names = append(names, fmt.Sprintf("%s (%s)", c.Name, t.unit().signed(c.Worth)))
	}
	return firstOf(names, 3)
}

// firstOf lists at most so many names, and counts the rest.
func firstOf(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(names[:most], ", "), terminal.Count(len(names)-most))
}

// gains says what a worth comes to, like "wins 6.1 more games in 100".
func (t Table) gains(worth float64) string {
	more := "more"
	if worth < 0 {
		more, worth = "fewer", -worth
	}
	if t.Points {
		return fmt.Sprintf("gets %s %s points a game", number.plain(worth), more)
	}
	return fmt.Sprintf("wins %.1f %s games in 100", 100*worth, more)
}

func (t Table) difference(size float64) string {
	if t.Points {
		return number.plain(size) + " points a game"
	}
	return fmt.Sprintf("%.1f wins in 100 games", 100*size)
}

// cardSections returns one section, or none if no card is ranked.
func (t Table) cardSections(title string) []section {
	if len(t.Cards) == 0 {
		return nil
	}
	meaning := "+5.0% means five more wins in 100 games."
	if t.Points {
		meaning = "It is counted in points a game."
	}
	s := section{Title: title, Headings: []string{"Card", "Worth", rangeHeading}}
	s.Notes = []string{"A card's worth is what having it does for a player, in place of an average card. " + meaning}
	if t.CardDeals > 0 {
		const dealt = "It was measured on the opening hands of %s games, which are dealt by chance."
		s.Notes = append(s.Notes, fmt.Sprintf(dealt, terminal.Count(t.CardDeals)))
	}
	if t.CardPicks > 0 {
		const picked = "At %s choices of a card, the game was played out with each one on offer. " +
			"So a card gets no credit for being liked by good players."
		s.Notes = append(s.Notes, fmt.Sprintf(picked, terminal.Count(t.CardPicks)))
	}
	s.Notes = append(s.Notes, fmt.Sprintf("The cards were read from the field %q of a player's view.", t.CardsPath))
	if len(t.Unranked) > 0 {
		s.Notes = append(s.Notes, "Held too seldom to be ranked, or always: "+firstOf(t.Unranked, 10)+".")
	}
	for _, c := range t.Cards {
		worth := worthOf(c)
		s.Rows = append(s.Rows, row{c.Name, t.unit().signedCells(worth), &worth, t.standsOut(worth)})
	}
	return []section{s}
}
