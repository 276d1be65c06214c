package env

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/internal/input"
)

// maxDeals is how many games in a row may end without a decision before Reset gives up.
const maxDeals = 10_000

// The streams that one seed feeds.
const (
	redealStream = iota
	seatingStream
	opponentStream
	nextGameStream
)

// Env is a game as a Gym-style environment. It belongs to one goroutine.
type Env struct {
	game  Game
	spec  Spec
	state State
	view  View
	step  TimeStep
	end   Result
	dealt bool

	narrates bool // whether the caller or any opponent listens
	feed     Feed

	// The rest serves only the form with opponents.
	agents   []Agent  // nil for the caller, then the opponents
	wantSeat int      // the caller's seat as asked for
	seating  *Seating // the caller is agent 0
	seated   []Agent  // by seat, in this game; nil at the caller's
	chance   Rand
	rng      *rand.Rand
}

// TimeStep is what the caller learns from Reset and Step. The next call overwrites it.
type TimeStep struct {
	Seat        int       // whose observation this is: who decides now, or who decided last
	Observation []float32 // as Spec.Segments lays it out
	Legal       []Action  // the legal actions, lowest first; none once the game is over
	Mask        Mask      // those of them that are below MaxActions, which in most games is all
	Rewards     []float64 // by seat; zeros until the game is over
	Terminated  bool      // the rules ended the game
	Truncated   bool      // the game was cut off, so its rewards say nothing about the play
}

// NewEnv returns an environment in which the caller decides for every seat in turn.
func NewEnv(g Game) *Env {
	spec := g.Spec()
	e := &Env{game: g, spec: spec, state: g.NewState(), view: g.NewView(), seated: make([]Agent, spec.Players)}
	e.step.Observation = make([]float32, spec.ObservationSize())
	e.step.Rewards = make([]float64, spec.Players)
	return e
}

// NewSeatEnv returns an environment in which the caller has one seat, and the opponents sit to its
// left in the order given. With NoSeat, each game draws the caller's seat and that order anew.
// In a game with teams the caller also decides for that seat's partners, and an opponent plays a team.
func NewSeatEnv(g Game, seat int, opponents ...Agent) (*Env, error) {
	e := NewEnv(g)
	switch n, others := e.spec.Players, e.spec.Sides()-1; {
	case (len(opponents) != others || slices.Contains(opponents, nil)) && others < n-1:
		return nil, input.Errorf("a table of %d teams needs one opponent for each team but the caller's, which makes %d", others+1, others)
	case len(opponents) != others || slices.Contains(opponents, nil):
		return nil, input.Errorf("a table of %d needs an opponent for each of the other %d seats", n, others)
	case seat < NoSeat || seat >= n:
		return nil, input.Errorf("seat %d is not at the table: the seats are 0 to %d", seat, n-1)
	}
	e.seat(seat, append([]Agent{nil}, opponents...))
	return e, nil
}

func (e *Env) seat(want int, agents []Agent) {
	e.wantSeat, e.agents, e.narrates = want, agents, Listens(agents...)
	e.seating, e.rng = NewSeating(e.spec), rand.New(&e.chance)
}

// another returns a new environment with the game, the seat and the opponents of e.
func (e *Env) another() *Env {
	twin := NewEnv(e.game)
	if e.agents != nil {
		twin.seat(e.wantSeat, e.agents)
	}
	twin.narrates = e.narrates
	return twin
}

// Spec describes the game.
func (e *Env) Spec() Spec { return e.spec }

// TimeStep returns what the latest call gave, or nil if e needs a Reset before anything else.
func (e *Env) TimeStep() *TimeStep {
	if !e.dealt {
		return nil
	}
	return &e.step
}

// View returns the view behind the latest observation. The next Reset or Step overwrites it.
func (e *Env) View() View { return e.view }

// Look fills dst, which came from the Game's NewView, with what any seat knows now.
// It needs a Reset or CopyFrom before it.
func (e *Env) Look(dst View, seat int) { e.state.Look(dst, seat) }

// KeepEvents makes the games from the next Reset on keep what happens, for Events. That slows them.
func (e *Env) KeepEvents() { e.narrates = true }

// Events returns what the seat of the latest time step has seen happen since the last call for it.
// After CopyFrom that is all since the deal. It is nil without KeepEvents.
func (e *Env) Events() []Event {
	if !e.narrates || !e.dealt {
		return nil
	}
	return e.feed.Read(e.step.Seat)
}

// Reset starts a game and plays up to the caller's first decision. A game that ends before then is
// dealt again, and rules under which that always happens are an error.
func (e *Env) Reset(seed uint64) (*TimeStep, error) {
	e.dealt = false
	for range maxDeals {
		e.sitDown(e.wantSeat, seed)
		e.state.Reset(seed)
		if err := e.playOpponents(); err != nil {
			return nil, err
		}
		if e.state.Status() == Running {
			e.dealt = true
			return e.observe()
		}
		seed = Derive(seed, redealStream)
	}
	return nil, input.Errorf("%s never asks for a decision under these rules: %d games in a row ended without one", e.spec.ID, maxDeals)
}

// ResetTo starts at the decision in a view, with all that it hides drawn from the seed. The caller
// has that view's seat. The game must be a [Dealer]. After an error e is as it was.
func (e *Env) ResetTo(v View, seed uint64) (*TimeStep, error) {
	dealer, ok := e.game.(Dealer)
	if !ok {
		return nil, input.Errorf("%s cannot start from a view, since it cannot deal the cards that one hides", e.spec.ID)
	}
	start := e.game.NewState()
	if err := dealer.Deal(start, v, seed); err != nil {
		return nil, err
	}
	dealt, given, here := e.game.NewView(), make([]float32, e.spec.ObservationSize()), make([]float32, e.spec.ObservationSize())
	start.Look(dealt, start.Seat())
	v.Encode(given)
	if dealt.Encode(here); !slices.Equal(given, here) {
		return nil, input.Errorf("the view is of a table with other rules")
	}
	if seat := start.Seat(); e.seating != nil && e.wantSeat != NoSeat && e.spec.Side(seat) != e.spec.Side(e.wantSeat) {
		return nil, input.Errorf("the view is that of seat %d, and the caller has seat %d", seat, e.wantSeat)
	}
	e.sitDown(start.Seat(), seed)
	e.state.CopyFrom(start)
	e.dealt = true
	return e.observe()
}

// Step takes an action, and plays on to the caller's next decision or to the end. After an error
// that wraps ErrIllegal the game is as it was; after any other it needs a Reset.
func (e *Env) Step(a Action) (*TimeStep, error) {
	if err := e.check(a); err != nil {
		return nil, err
	}
	err := e.state.Step(a)
	if err == nil {
		err = e.playOpponents()
	}
	if err != nil {
		e.dealt = false
		return nil, err
	}
	return e.observe()
}

// CopyFrom puts e in the position of src, which was made from the same Game in the same way, and
// returns the time step there. Both then play on alike, given the same actions. They share the
// opponents of src until e is next Reset.
func (e *Env) CopyFrom(src *Env) (*TimeStep, error) {
	if !src.dealt {
		return nil, errNotDealt
	}
	e.state.CopyFrom(src.state)
	copy(e.seated, src.seated)
	e.chance, e.step.Seat, e.dealt = src.chance, src.step.Seat, true
	if e.narrates { // to a listener it is a new game, whose story it hears from the start
		e.feed.Follow(e.state, e.spec.Players)
		e.feed.log.entries = append(e.feed.log.entries, src.feed.log.entries...)
	}
	return e.observe()
}

var errNotDealt = errors.New("no game is going on: call Reset")

func (e *Env) check(a Action) error {
	switch {
	case !e.dealt || e.state.Status() != Running:
		return errNotDealt
	case !slices.Contains(e.step.Legal, a):
		return fmt.Errorf("%w: seat %d cannot choose %s now", ErrIllegal, e.step.Seat, e.spec.ActionName(a))
	}
	return nil
}

// sitDown prepares a game in which the caller has this seat, or for NoSeat one that is drawn.
func (e *Env) sitDown(seat int, seed uint64) {
	if e.seating != nil {
		if e.wantSeat == NoSeat {
			e.chance.Seed(Derive(seed, seatingStream))
			e.seating.Place(e.spec.Players - 1)
			e.seating.Shuffle(&e.chance)
			for seat != NoSeat && e.seating.Agent(seat) != 0 {
				e.seating.Rotate()
			}
		} else {
			e.seating.Place(e.wantSeat)
		}
		for seat := range e.seated {
			e.seated[seat] = e.agents[e.seating.Agent(seat)]
		}
		e.chance.Seed(Derive(seed, opponentStream))
	}
	if e.narrates {
		e.feed.Follow(e.state, e.spec.Players)
	}
}

func (e *Env) playOpponents() error {
	for e.state.Status() == Running {
		seat := e.state.Seat()
		opponent := e.seated[seat]
		if opponent == nil {
			break
		}
		e.state.Look(e.view, seat)
		a, err := e.feed.Act(context.Background(), opponent, seat, e.view, e.rng)
		if err == nil && e.state.Step(a) != nil {
			err = fmt.Errorf("it chose %q, which is not legal", e.spec.ActionName(a))
		}
		if errors.Is(err, ErrIllegal) {
			err = errors.New(err.Error()) // ErrIllegal would blame the caller, and promise a game to go on with
		}
		if err != nil {
			return fmt.Errorf("opponent in seat %d: %w", seat, err)
		}
	}
	return nil
}

func (e *Env) observe() (*TimeStep, error) {
	t, status := &e.step, e.state.Status()
	t.Terminated, t.Truncated = status == Finished, status == Truncated
	if status == Running {
		t.Seat = e.state.Seat()
		clear(t.Rewards)
	} else {
		if err := e.spec.ReadResult(&e.end, e.state); err != nil {
			return nil, err
		}
		copy(t.Rewards, e.end.Rewards)
	}
	e.state.Look(e.view, t.Seat)
	e.view.Encode(t.Observation)
	t.Legal = AppendLegal(t.Legal[:0], e.view)
	t.Mask = MaskOf(t.Legal...)
	return t, CheckLegal(t.Legal, len(e.spec.Actions))
}
