package balance

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

// estimate is a measured figure with its 95% interval.
type estimate struct {
	value float64
	ci95  [2]float64
}

func exactly(value float64) estimate { return estimate{value, [2]float64{value, value}} }

// minus returns the difference to an independent estimate. It adds up the reach of the intervals
// side by side (Newcombe), since those of a few games are lopsided.
func (e estimate) minus(o estimate) estimate {
	difference := e.value - o.value
	below := math.Hypot(e.value-e.ci95[0], o.ci95[1]-o.value)
	above := math.Hypot(e.ci95[1]-e.value, o.value-o.ci95[0])
	return estimate{difference, [2]float64{difference - below, difference + above}}
}

// clearly is a number of standard errors that luck seldom gives, even among many figures.
const clearly = 3

func (e estimate) clear() bool { return e.beyond(clearly) }

// beyond reports whether the estimate is over so many standard errors from 0.
func (e estimate) beyond(errors float64) bool {
	widening := errors / 1.96
	return e.value > widening*(e.value-e.ci95[0]) || -e.value > widening*(e.ci95[1]-e.value)
}

// even returns what each side gets, of what the game pays, if its seat does not count. In a zero-sum
// game, so does one whose skill does not count.
func (t Table) even() float64 {
	switch {
	case t.Payoff == env.Scores:
		return stat.Mean(t.SeatReward, nil)
	case t.sides() == 1:
		return t.SeatWinRate[0]
	case t.Points:
		return 0
	}
	return 1 / float64(t.sides())
}

func (t Table) sides() int { return t.spec.Sides() }

// seat returns what a seat gets, of what the game pays.
func (t Table) seat(seat int) estimate {
	if t.Points {
		return estimate{t.SeatReward[seat], t.SeatRewardCI95[seat]}
	}
	return estimate{t.SeatWinRate[seat], t.SeatCI95[seat]}
}

// skill returns what the agent gets against random play, of what the game pays. Where that is not
// zero-sum, it is how much more it gets than random play does.
func (t Table) skill() estimate {
	if t.SkillMargin != nil {
		return estimate{*t.SkillMargin, *t.SkillMarginCI95}
	}
	if t.Points {
		return estimate{t.SkillReward, t.SkillRewardCI95}
	}
	return estimate{t.Skill, t.SkillCI95}
}

// perGame estimates the mean of some number that each game has. The games of one deal may be
// much alike, so only the deals count as samples.
func (t Table) perGame(mean, meanSquare float64, least, most int) estimate {
	deals := t.Games / t.sides()
	seen := arena.Range{Low: float64(least), High: float64(most), Count: int64(t.Games)}
	r := arena.MeanOf(deals, mean*float64(deals), meanSquare*float64(deals), seen)
	return estimate{mean, [2]float64{r.Low, r.High}}
}

func (t Table) shareOfGames(count int) estimate {
	share := float64(count) / float64(t.Games)
	ci95 := t.perGame(share, share, 0, 1).ci95
	return estimate{share, [2]float64{max(ci95[0], 0), min(ci95[1], 1)}}
}

// figure is a named estimate.
type figure struct {
	name, action, card string
	unit               unit
	estimate
}

// courseFigures are those of how games go, which mean the same at any table.
func (t Table) courseFigures() []figure {
	length := t.Turns
	meanSquare := length.Mean*length.Mean + length.StdDev*length.StdDev
	return []figure{
		{name: "turns a game", unit: turns, estimate: t.perGame(length.Mean, meanSquare, length.Min, length.Max)},
		{name: "share of ties", unit: percent, estimate: t.shareOfGames(t.Ties)},
		{name: "share cut off", unit: percent, estimate: t.shareOfGames(t.Truncated)},
	}
}

// seatFigures are what each seat gets, and what skill gets.
func (t Table) seatFigures() []figure {
	name := "win rate"
	if t.Points {
		name = "reward"
	}
	skill := figure{name: "skill", unit: t.unit(), estimate: t.skill()}
	if t.sides() == 1 {
		return []figure{{name: name, unit: t.unit(), estimate: t.seat(0)}, skill}
	}
	var figures []figure
	for seat := range t.SeatWinRate {
		ofSeat := fmt.Sprintf("%s of seat %d", name, seat)
		figures = append(figures, figure{name: ofSeat, unit: t.unit(), estimate: t.seat(seat)})
	}
	return append(figures, skill)
}

func (t Table) worthFigures() []figure {
	var figures []figure
	for _, c := range t.Cards {
		figures = append(figures, figure{"worth of the card " + c.Name, "", c.Name, t.unit(), worthOf(c)})
	}
	for _, a := range t.Actions {
		if a.Worth != nil {
			figures = append(figures, figure{"worth of " + a.Name, a.Name, "", t.unit(), estimate{*a.Worth, *a.CI95}})
		}
	}
	return figures
}
