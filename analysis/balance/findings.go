package balance

import (
	"fmt"
	"maps"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/terminal"
)

// findings says in sentences what the figures show.
func (r Report) findings() []string {
	all := r.ownFindings()
	for _, v := range r.Variants {
		if !v.repeats(r.Table) {
			all = append(all, r.variantFinding(v))
		}
	}
	return all
}

func (t Table) ownFindings() []string {
	if len(t.Cards) == 0 {
		return []string{t.seatFinding(), t.skillFinding(), t.lengthFinding(), t.CardsMissing}
	}
	return append(t.cardFindings(), t.seatFinding(), t.skillFinding(), t.lengthFinding())
}

// terms explains the words that the report leans on.
func (r Report) terms() []string {
	all := []string{
		fmt.Sprintf("A computer player, %s, played every seat. People may fare otherwise.", r.Agent),
		"Each figure has some luck in it. The true one lies in its likely range 19 times in 20. More games narrow it.",
		"A difference is clear if it is so large that luck would hardly ever give it.",
	}
	if len(r.Variants) > 0 {
		all = append(all, "Skill is how well the computer player does, set against one that moves at random.")
	}
	return all
}

// warnings returns those of every table as sentences.
func (r Report) warnings() []string {
	var all []string
	for _, warning := range r.Warnings {
		all = append(all, "Under the game's own rules: "+warning+".")
	}
	for _, v := range r.Variants {
		for _, warning := range v.Warnings {
			all = append(all, fmt.Sprintf("Under variant %s: %s.", v.Name, warning))
		}
	}
	return all
}

// repeats reports whether the variant has the very rules of a table.
func (c Comparison) repeats(base Table) bool { return maps.Equal(c.Rules, base.spec.Rules) }

// gets says what a side gets, like "wins 61.2% of its games".
func (t Table) gets(e estimate) string {
	if t.Payoff == env.Scores {
		return "scores " + number.plain(e.value) + " a game"
	}
	if t.Points {
		return "earns " + number.signed(e.value) + " points a game"
	}
	return "wins " + percent.plain(e.value) + " of its games"
}

func (t Table) evenText() string {
	if t.Payoff == env.Points {
		return "0"
	}
	return t.unit().plain(t.even())
}

func (t Table) seatFinding() string {
	if t.sides() == 1 {
		return fmt.Sprintf("With the computer in every seat, the only side %s.", t.gets(t.seat(0)))
	}
	best, worst := 0, 0
	for seat := range t.SeatWinRate {
		if t.seat(seat).value > t.seat(best).value {
			best = seat
		}
		if t.seat(seat).value < t.seat(worst).value {
			worst = seat
		}
	}
	const finding = "Seat %d has %s: it %s, where an even game would give %s."
	even := exactly(t.even())
	switch {
	case t.seat(best).minus(even).clear():
		return fmt.Sprintf(finding, best, "an edge", t.gets(t.seat(best)), t.evenText())
	case t.seat(worst).minus(even).clear():
		return fmt.Sprintf(finding, worst, "a handicap", t.gets(t.seat(worst)), t.evenText())
	}
	return fmt.Sprintf("No seat has a clear edge in %s games.", terminal.Count(t.Games))
}

func (t Table) skillFinding() string {
	lead := t.skill()
	if t.SkillMargin == nil {
		lead = lead.minus(exactly(t.even()))
	}
	verdict := "Skill is not shown to count"
	if lead.clear() && lead.value > 0 {
		verdict = "Skill counts"
	}
	if t.SkillMargin != nil {
		return fmt.Sprintf("%s: on the same deals, the computer %s than a player who moves at random.",
			verdict, t.gains(lead.value))
	}
	return fmt.Sprintf("%s: against a player who moves at random the computer %s, where pure luck would give %s.",
		verdict, t.gets(t.skill()), t.evenText())
}

func (t Table) lengthFinding() string {
	ends := fmt.Sprintf("%s were tied and %s cut off", terminal.Count(t.Ties), terminal.Count(t.Truncated))
	if t.sides() == 1 {
		ends = terminal.Count(t.Truncated) + " were cut off"
	}
	return fmt.Sprintf("A game takes %.1f turns, 90%% of them from %d to %d, and %.1f decisions. Of %s games, %s.",
		t.Turns.Mean, t.Turns.P5, t.Turns.P95, t.Decisions, terminal.Count(t.Games), ends)
}

func (r Report) variantFinding(v Comparison) string {
	var changed, cards []string
	actions := 0
	for _, c := range v.Changes {
		switch {
		case !c.Clear:
		case c.Action != "":
			actions++
		case c.Card != "":
			cards = append(cards, fmt.Sprintf("%s from %s to %s", c.Card, c.unit.signed(c.From), c.unit.signed(c.To)))
		default:
			from, to := c.unit.plain(c.From), c.unit.plain(c.To)
			changed = append(changed, fmt.Sprintf("%s from %s to %s", c.Figure, from, to))
		}
	}
	if cards != nil {
		changed = append(changed, "the worth of "+firstOf(cards, 3))
	}
	if actions == 1 {
		changed = append(changed, "the worth of one action")
	} else if actions > 1 {
		changed = append(changed, fmt.Sprintf("the worth of %d actions", actions))
	}
	if len(changed) == 0 {
		return fmt.Sprintf("Variant %s clearly changes none of the figures that are compared.", v.Name)
	}
	return fmt.Sprintf("Variant %s clearly changes: %s.", v.Name, strings.Join(changed, "; "))
}
