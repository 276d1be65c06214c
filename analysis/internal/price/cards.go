package price

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/trashgym/trashgym/analysis/internal/hand"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

// Ranking is what the cards of a game are worth.
type Ranking struct {
	Cards    []Card   // the strongest first
	Unranked []string // cards that were held too seldom, or always
	Deals    int      // games whose opening hands were compared
	Picks    int      // choices of a card at which each one on offer was tried
}

// Card is what one more copy of a card does to the result, in place of an average card.
type Card struct {
	Name  string     `json:"name"`
	Worth float64    `json:"worth"`
	CI95  [2]float64 `json:"ci95"`
}

// Cards ranks the cards by two experiments, of about so many games each. In one, chance deals the opening
// hands. In the other, a seat that chooses a card is given each of those on offer in turn, at the same table.
// Neither counts a card that the reference came by through its own play, which would credit the card with
// the skill, the wealth or the long game that brought it. Stage is told of each as it begins.
func (o Options) Cards(ctx context.Context, reader hand.Reader, games int, stage func(string)) (Ranking, error) {
	s, _, err := o.prepare(ctx)
	if err != nil {
		return Ranking{}, err
	}
	var picked [][]outcome
	if env.Has(o.Game, env.Repeats) {
		stage("chosen cards")
		picked, err = o.experiment(ctx, s, cardTask{Reader: reader, Picks: true}, games/trialsInAGame)
		if err != nil {
			return Ranking{}, err
		}
	}
	stage("dealt cards")
	dealt, err := o.experiment(ctx, s, cardTask{Reader: reader, Waits: picked == nil}, games)
	if err != nil {
		return Ranking{}, err
	}
	r := Ranking{Deals: len(dealt), Picks: len(groupsOf(picked))}
	r.Cards, r.Unranked = fitCards(slices.Concat(picked, dealt), s.unit.Scale)
	return r, nil
}

// experiment returns the outcomes of each of its games, or nil if the first few have nothing to compare.
func (o Options) experiment(ctx context.Context, s setting, task cardTask, games int) ([][]outcome, error) {
	inATask, stream := 128, dealStream
	if task.Picks {
		inATask, stream = 16, pickStream
	}
	var tasks []cardTask
	for first := 0; first < max(games, 1); first += inATask {
		task.Seed = env.Derive(o.Seed, uint64(stream), uint64(first))
		task.Games = max(1, min(inATask, games-first))
		tasks = append(tasks, task)
	}
	pilot, err := doHere(ctx, s, tasks[0].do)
	if err != nil || !task.hasComparisons(pilot) {
		return nil, err
	}
	rest, err := doAll[[][]outcome](ctx, o, s, tasks[1:])
	return append(pilot, slices.Concat(rest...)...), err
}

// hasComparisons reports whether some games make the experiment worth going on with. A pick in every
// few games is no draft: it is a move that happened to shift the draws.
func (t cardTask) hasComparisons(games [][]outcome) bool {
	groups := groupsOf(games)
	if t.Picks {
		return 2*len(groups) >= len(games)
	}
	return slices.ContainsFunc(groups, group.differs)
}

// outcome is some cards that a seat got through no choice of its own, and how its game ended.
type outcome struct {
	Seat  int       `json:"seat"`
	Pick  int       `json:"pick,omitempty"` // the number of the move that took them, from 1; 0 for the deal
	Cards hand.Hand `json:"cards"`
	Price float64   `json:"price"`
}

// cardTask plays some games of one experiment, and returns the outcomes of each.
type cardTask struct {
	surveyTask
	Reader hand.Reader `json:"reader"`
	Picks  bool        `json:"picks"` // or else it compares deals
	// Waits says that a seat with no cards at the start moves at random until it has some, which count as dealt.
	Waits bool `json:"waits"`
}

func (cardTask) kind() string { return "cards" }

func (t cardTask) do(ctx context.Context, p *pricer) ([][]outcome, error) {
	if t.Games < 1 || t.Games > mostInATask {
		return nil, fmt.Errorf("a job about cards has 1 to %d games, not %d", mostInATask, t.Games)
	}
	driver, reference := p.driver(p.game, nn.Rows)
	play := selfPlay{surveyTask: t.surveyTask, reference: reference, at: make([]*playedGame, nn.Rows)}
	hands := handReader{t.Reader, p.game.NewView(), env.Has(p.game, env.ShowsAllSeats)}
	if t.Picks {
		search := pickSearch{selfPlay: play, hands: hands, picks: map[*playedGame][]pick{}}
		if err := driver.Run(ctx, &search); err != nil {
			return nil, err
		}
		return search.tryPicks(ctx, p)
	}
	script := deals{selfPlay: play, hands: hands, unit: p.unit, waits: t.Waits, dealt: make([][]hand.Hand, nn.Rows)}
	err := driver.Run(ctx, &script)
	return script.outcomes, err
}

// handReader reads hands at the tables of one goroutine.
type handReader struct {
	reader  hand.Reader
	view    env.View
	seesAll bool
}

// read returns nil if the game does not show the seat's view now.
func (h handReader) read(t *env.Table, seat int) (hand.Hand, error) {
	if seat == t.Seat {
		return h.reader.Read(t.View, seat)
	}
	if !h.seesAll {
		return nil, nil
	}
	t.State.Look(h.view, seat)
	return h.reader.Read(h.view, seat)
}

// deals is a script that notes each seat's opening hand, and what came of it.
type deals struct {
	selfPlay
	hands    handReader
	unit     Unit
	waits    bool
	dealt    [][]hand.Hand // by place and seat; nil until it is seen
	outcomes [][]outcome
}

func (s *deals) Deal(t *env.Table) error {
	s.dealt[t.Place] = make([]hand.Hand, t.Spec.Players)
	return s.selfPlay.Deal(t)
}

// look notes the hands that are not yet known. It reads one that is still empty when its seat decides,
// or the game is over.
func (s *deals) look(t *env.Table) (err error) {
	dealt := s.dealt[t.Place]
	for seat, known := range dealt {
		due := s.waits && len(known) == 0 && (t.Seat == seat || t.Seat == env.NoSeat)
		if known != nil && !due {
			continue
		}
		dealt[seat], err = s.hands.read(t, seat)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *deals) Decide(ctx context.Context, t *env.Table) error {
	if err := s.look(t); err != nil {
		return err
	}
	if s.waits && len(s.dealt[t.Place][t.Seat]) == 0 {
		return env.RandomPlay{}.Decide(ctx, t)
	}
	return t.Ask(ctx, s.reference)
}

func (s *deals) End(t *env.Table) error {
	err := s.look(t)
	var outcomes []outcome
	for seat, cards := range s.dealt[t.Place] {
		if len(cards) > 0 {
			outcomes = append(outcomes, outcome{Seat: seat, Cards: cards, Price: s.unit.of(t, seat)})
		}
	}
	s.outcomes = append(s.outcomes, outcomes)
	return err
}

// group is outcomes that differ only by their cards and by luck: those of one seat's deals, or of one pick.
// All have the same number of cards.
type group []member

type member struct {
	outcome
	game int
}

func groupsOf(games [][]outcome) []group {
	type key struct{ game, pick, seat, size int }
	places := map[key]int{}
	var groups []group
	for game, outcomes := range games {
		for _, o := range outcomes {
			k := key{pick: o.Pick, seat: o.Seat, size: o.Cards.Size()}
			if o.Pick > 0 {
				k.game = game
			}
			if _, ok := places[k]; !ok {
				places[k] = len(groups)
				groups = append(groups, nil)
			}
			groups[places[k]] = append(groups[places[k]], member{o, game})
		}
	}
	return groups
}

func (g group) differs() bool {
	return slices.ContainsFunc(g, func(m member) bool { return !maps.Equal(m.Cards, g[0].Cards) })
}
