package server

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/bridge"
)

// maxEvents is how many events a seat keeps between its decisions. Older ones are dropped.
const maxEvents = 500

// The streams that a table's seed feeds.
const (
	dealStream = iota
	seatStream
	agentStream
	hintStream
)

// table is a game between one player and served agents. Its user holds busy.
type table struct {
	busy   lock
	served *servedGame
	game   env.Game
	state  env.State
	seed   uint64
	name   string // what agents know it by, which is not the ID that lets one play at it

	seat  int            // the player's
	seats []*servedAgent // nil at the player's
	moves int            // made by the player
	steps uint64         // made by anyone, which would tell the player who had a choice

	warnings []string // of policies that are new to these rules

	log    env.Log
	unread [][]env.Event // by seat, since its last decision
}

// newTable deals. The opponents sit in order from the player's left, and the last fills the rest.
func newTable(served *servedGame, game env.Game, seed uint64, seat int, opponents []*servedAgent) *table {
	players := game.Spec().Players
	t := &table{
		busy: newLock(), served: served, game: game, state: game.NewState(), seed: seed, name: rand.Text(),
		seat: seat, seats: make([]*servedAgent, players), unread: make([][]env.Event, players),
	}
	for i := range players - 1 {
		t.seats[(seat+1+i)%players] = opponents[min(i, len(opponents)-1)]
	}
	for _, a := range opponents {
		if a.policy != nil && a.policy.TrainedOn(game.Spec()) { // which spares reading its file again
			continue
		}
		if warning := a.Warning(game); warning != "" && !slices.Contains(t.warnings, warning) {
			t.warnings = append(t.warnings, warning)
		}
	}
	if narrator, ok := t.state.(env.Narrator); ok {
		narrator.SetLog(&t.log)
	}
	t.state.Reset(env.Derive(seed, dealStream))
	t.deliver()
	return t
}

// deliver hands each seat the events that it saw.
func (t *table) deliver() {
	for seat, events := range t.unread {
		events = append(events, t.log.Seen(seat, 0)...)
		if len(events) > maxEvents {
			events = slices.Clone(events[len(events)-maxEvents:])
		}
		t.unread[seat] = events
	}
	t.log = env.Log{}
}

func (t *table) look(seat int) env.View {
	v := t.game.NewView()
	t.state.Look(v, seat)
	return v
}

func (t *table) step(a env.Action) error {
	seat := t.state.Seat()
	if err := t.state.Step(a); err != nil {
		return err
	}
	t.steps++
	t.unread[seat] = nil
	t.deliver()
	return nil
}

// advance lets the agents play until the player has to decide or the game is over. The player is
// shown the table at no other time: a pause would tell who holds an answer to a card.
func (t *table) advance(ctx context.Context) error {
	for seat := t.state.Seat(); seat != env.NoSeat && seat != t.seat; seat = t.state.Seat() {
		if err := ctx.Err(); err != nil {
			return err
		}
		choice, err := t.seats[seat].ask(ctx, question{
			game: t.game, view: t.look(seat), seed: env.Derive(t.seed, agentStream, t.steps),
			table: fmt.Sprintf("%s-%d", t.name, seat), events: t.unread[seat],
		})
		if err != nil {
			return err
		}
		if err := t.step(choice.Action); err != nil {
			return err
		}
	}
	return nil
}

// decision returns the player's view, after advance, if the game goes on.
func (t *table) decision() (env.View, error) {
	if t.state.Status() != env.Running {
		return nil, refuse(http.StatusConflict, "the game is over")
	}
	return t.look(t.seat), nil
}

// sight is all that the player is sent of a table.
type sight struct {
	ID        string        `json:"id"`
	Game      string        `json:"game"`
	Rules     env.Rules     `json:"rules"`
	Seat      int           `json:"seat"`
	Agents    []string      `json:"agents"`
	Status    string        `json:"status"`
	MovesMade int           `json:"moves_made"`
	View      env.View      `json:"view"`
	Text      string        `json:"text"`
	Moves     []bridge.Move `json:"moves"`
	Events    []env.Event   `json:"events"`
	Warnings  []string      `json:"warnings,omitempty"`
	Result    *env.Result   `json:"result,omitempty"`
}

func (t *table) sight(id string) sight {
	spec, view := t.game.Spec(), t.look(t.seat)
	s := sight{
		ID: id, Game: spec.ID, Rules: spec.Rules, Seat: t.seat, Agents: make([]string, len(t.seats)),
		Status: t.state.Status().String(), MovesMade: t.moves, View: view, Text: view.String(),
		Moves: []bridge.Move{}, Events: append([]env.Event{}, t.unread[t.seat]...), Warnings: t.warnings,
	}
	for seat, a := range t.seats {
		if a != nil {
			s.Agents[seat] = a.Name()
		}
	}
	for a := range view.Legal().All() {
		s.Moves = append(s.Moves, bridge.MoveOf(spec, view, a))
	}
	if t.state.Status() != env.Running {
		s.Result = new(env.Result)
		t.state.Result(s.Result)
	}
	return s
}
