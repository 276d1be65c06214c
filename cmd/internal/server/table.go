package server

import (
	"context"
	"net/http"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/bridge"
)

// maxUnread is how many events a table keeps for agents that have yet to hear them. Older ones are dropped.
const maxUnread = 500

// The streams that a table's seed feeds.
const (
	dealStream = iota
	seatStream
	agentStream
	hintStream
	reviewStream
	closerReviewStream
)

// table is a game between one player and served agents. Its user holds busy.
type table struct {
	setup
	busy  lock
	state env.State
	seed  uint64

	seat  int            // the player's
	seats []*servedAgent // nil at the player's
	moves int            // made by the player

	// Everyone's actions, whose number would tell the player who had a choice.
	actions  []env.Action
	recorded bool

	reviews map[pass]*reviewJob // that have been asked for
	hints   map[int]env.Action  // that were given, by the number of the player's moves before each

	lastRequest string // the ID that came with the player's last move

	feed    env.Feed
	history history // the player's
}

// newTable deals. The opponents sit in order from the player's left, each on a whole side, and
// the last fills the rest.
func newTable(s setup, seed uint64, seat int) *table {
	players := s.game.Spec().Players
	t := &table{setup: s, busy: newLock(), state: s.game.NewState(), seed: seed, seat: seat, seats: make([]*servedAgent, players)}
	t.reviews, t.hints = map[pass]*reviewJob{}, map[int]env.Action{}
	seating, seated := env.NewSeating(s.game.Spec()), append([]*servedAgent{s.partner}, s.opponents...)
	seating.Place(seat)
	for other := range players {
		if other != seat {
			t.seats[other] = seated[min(seating.Agent(other), len(seated)-1)]
		}
	}
	t.feed.Follow(t.state, players)
	t.state.Reset(env.Derive(seed, dealStream))
	t.deliver()
	return t
}

// deliver adds the latest events to the player's history.
func (t *table) deliver() {
	t.history.add(t.feed.Read(t.seat))
	t.feed.Trim(maxUnread)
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
	t.actions = append(t.actions, a)
	if seat == t.seat {
		t.history.fresh = 0
	}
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
			game: t.game, view: t.look(seat), seed: env.Derive(t.seed, agentStream, uint64(len(t.actions))),
			feed: &t.feed, seat: seat,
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

// decision returns the player's view, after advance, if the game goes on. A client that gives its
// count of the player's moves is refused unless that is the table's.
func (t *table) decision(movesMade *int) (env.View, error) {
	if movesMade != nil && *movesMade != t.moves {
		return nil, refuse(http.StatusConflict, "moves_made is %d, but the table is at %d", *movesMade, t.moves)
	}
	if t.state.Status() != env.Running {
		return nil, refuse(http.StatusConflict, "the game is over")
	}
	return t.look(t.seat), nil
}

// hint returns the default agent's favourite move, which one drawn by its probabilities need not be.
func (t *table) hint(ctx context.Context, view env.View) (answer, error) {
	seed := env.Derive(t.seed, hintStream, uint64(t.moves))
	hint, err := t.served.defaultAgent().ask(ctx, question{game: t.game, view: view, seed: seed, explain: true})
	if err != nil || hint.Probabilities == nil {
		return hint, err
	}
	for _, a := range env.AppendLegal(nil, view) {
		if hint.Probabilities[a] > hint.Probabilities[hint.Action] {
			hint.Move = bridge.MoveOf(t.game.Spec(), view, a)
		}
	}
	return hint, nil
}

// sight is all that the player is sent of a table.
type sight struct {
	ID        string        `json:"id"`
	Game      string        `json:"game"`
	Request   tableRequest  `json:"request"`
	Rules     env.Rules     `json:"rules"`
	Seat      int           `json:"seat"`
	Teams     []int         `json:"teams,omitempty"`
	Agents    []string      `json:"agents"`
	Status    string        `json:"status"`
	MovesMade int           `json:"moves_made"`
	View      env.View      `json:"view"`
	Text      string        `json:"text"`
	Moves     []bridge.Move `json:"moves"`
	Events    []env.Event   `json:"events"`
	Warnings  []string      `json:"warnings,omitempty"`
	Result    *env.Result   `json:"result,omitempty"`
	// Scored is set with a Result whose rewards are scores.
	Scored bool `json:"scored,omitempty"`

	EventsCut     bool        `json:"events_cut,omitempty"`
	EarlierEvents []env.Event `json:"earlier_events,omitempty"`
}

func (t *table) sight(id string) (sight, error) {
	spec, view := t.game.Spec(), t.look(t.seat)
	s := sight{
		ID: id, Game: spec.ID, Request: t.request, Rules: spec.Rules, Seat: t.seat, Teams: spec.Teams, Agents: make([]string, len(t.seats)),
		Status: t.state.Status().String(), MovesMade: t.moves, View: view, Text: view.String(),
		Moves: []bridge.Move{}, Events: t.history.latest(), EventsCut: t.history.cut(), Warnings: t.warnings,
	}
	for seat, a := range t.seats {
		if a != nil {
			s.Agents[seat] = a.Name()
		}
	}
	for _, a := range env.AppendLegal(nil, view) {
		s.Moves = append(s.Moves, bridge.MoveOf(spec, view, a))
	}
	if t.state.Status() == env.Running {
		return s, nil
	}
	s.Result = new(env.Result)
	if err := spec.ReadResult(s.Result, t.state); err != nil {
		return s, err
	}
	s.Scored = spec.PaysScores(s.Result)
	return s, nil
}
