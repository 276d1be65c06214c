package env

import (
	"context"
	"errors"
	"fmt"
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
	table *Table
	step  TimeStep
	dealt bool

	// While it resets: the seed of the next deal, and how many more may end without a decision.
	seed      uint64
	dealsLeft int

	// The rest serves only the form with opponents.
	players  []*Player // nil for the caller, then the opponents
	wantSeat int       // the caller's seat as asked for
	seating  *Seating  // the caller is player 0
	seated   []*Player // by seat, in this game; nil at the caller's
}

// TimeStep is what the caller learns from Reset and Step. The next call overwrites it.
type TimeStep struct {
	Seat        int       // whose observation this is: who decides now, or who decided last
	Observation []float32 // as Spec.Segments lays it out
	Legal       []Action  // the legal actions, lowest first; none once the game is over
	Mask        Mask      // those of them that are below MaxActions, which in most games is all
	Rewards     []float64 // by seat; zeros until the game is over
	Terminated  bool      // the rules ended the game
	Truncated   bool      // the game was cut off: a draw, a loss for the only side, or the scores so far
}

// NewEnv returns an environment in which the caller decides for every seat in turn.
func NewEnv(g Game) *Env {
	spec := g.Spec()
	e := &Env{game: g, spec: spec, table: NewDriver(g, 1).tables[0], seated: make([]*Player, spec.Players)}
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
	case others == 0 && len(opponents) > 0:
		return nil, input.Errorf("%s has one side, so the caller has every seat, and no opponent", e.spec.ID)
	case (len(opponents) != others || slices.Contains(opponents, nil)) && others < n-1:
		return nil, input.Errorf("a table of %d teams needs one opponent for each team but the caller's, which makes %d", others+1, others)
	case len(opponents) != others || slices.Contains(opponents, nil):
		return nil, input.Errorf("a table of %d needs an opponent for each of the other %d seats", n, others)
	case seat < NoSeat || seat >= n:
		return nil, input.Errorf("seat %d is not at the table: the seats are 0 to %d", seat, n-1)
	}
	players := []*Player{nil}
	for _, opponent := range opponents {
		players = append(players, e.table.driver.Player("opponent", opponent))
	}
	e.seat(seat, players)
	return e, nil
}

func (e *Env) seat(want int, players []*Player) {
	e.wantSeat, e.players, e.seating = want, players, NewSeating(e.spec)
}

// NameOpponents sets what errors call each opponent, in the order given to [NewSeatEnv].
func (e *Env) NameOpponents(names ...string) {
	for i, name := range names {
		e.players[i+1].name = name
	}
}

// another returns a new environment with the game, the seat and the opponents of e.
func (e *Env) another() *Env {
	twin := NewEnv(e.game)
	if e.players != nil {
		twin.seat(e.wantSeat, e.players)
	}
	twin.table.driver.narrates = e.table.driver.narrates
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
func (e *Env) View() View { return e.table.View }

// Look fills dst, which came from the Game's NewView, with what any seat knows now.
// It needs a Reset or CopyFrom before it.
func (e *Env) Look(dst View, seat int) { e.table.State.Look(dst, seat) }

// KeepEvents makes the games from the next Reset on keep what happens, for Events. That slows them.
func (e *Env) KeepEvents() { e.table.driver.narrates = true }

// Events returns what the seat of the latest time step has seen happen since the last call for it.
// After CopyFrom that is all since the deal. It is nil without KeepEvents.
func (e *Env) Events() []Event {
	if !e.dealt || e.table.feed.state == nil {
		return nil
	}
	return e.table.feed.Read(e.step.Seat)
}

// Reset starts a game and plays up to the caller's first decision. A game that ends before then is
// dealt again, and rules under which that always happens are an error.
func (e *Env) Reset(seed uint64) (*TimeStep, error) {
	e.beginReset(seed)
	return e.playAlone()
}

func (e *Env) beginReset(seed uint64) {
	e.dealt, e.seed, e.dealsLeft = false, seed, maxDeals
	e.table.Leave()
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
	e.dealsLeft = 0
	e.table.Open().CopyFrom(start)
	return e.playAlone()
}

// Step takes an action, and plays on to the caller's next decision or to the end. After an error
// that wraps ErrIllegal the game is as it was; after any other it needs a Reset.
func (e *Env) Step(a Action) (*TimeStep, error) {
	if err := e.check(a); err != nil {
		return nil, err
	}
	if err := e.beginStep(a); err != nil {
		return nil, err
	}
	return e.playAlone()
}

func (e *Env) beginStep(a Action) error {
	e.dealt, e.table.busy = false, true
	return e.table.Step(a)
}

// CopyFrom puts e in the position of src, which was made from the same Game in the same way, and
// returns the time step there. Both then play on alike, given the same actions. They share the
// opponents of src until e is next Reset.
func (e *Env) CopyFrom(src *Env) (*TimeStep, error) {
	if !src.dealt {
		return nil, errNotDealt
	}
	e.dealsLeft = 0
	e.table.Open().CopyFrom(src.table.State)
	for seat, p := range src.seated {
		if p != nil && !slices.Contains(e.players, p) { // a player has buffers, and src may be on another goroutine
			p = e.table.driver.Player(p.name, p.agent)
		}
		e.seated[seat] = p
	}
	e.table.Chance, e.step.Seat = src.table.Chance, src.step.Seat
	log := &e.table.feed.log // to a listener it is a new game, whose story it hears from the start
	log.entries = append(log.entries, src.table.feed.log.entries...)
	return e.playAlone()
}

var errNotDealt = errors.New("no game is going on: call Reset")

func (e *Env) check(a Action) error {
	switch {
	case !e.dealt || e.table.State.Status() != Running:
		return errNotDealt
	case !slices.Contains(e.step.Legal, a):
		return fmt.Errorf("%w: seat %d cannot choose %s now", ErrIllegal, e.step.Seat, e.spec.ActionName(a))
	}
	return nil
}

// sitDown prepares a game in which the caller has this seat, or for NoSeat one that is drawn.
func (e *Env) sitDown(seat int, seed uint64) {
	if e.seating == nil {
		return
	}
	chance := &e.table.Chance
	if e.wantSeat == NoSeat {
		chance.Seed(Derive(seed, seatingStream))
		e.seating.Place(e.spec.Players - 1)
		e.seating.Shuffle(chance)
		for seat != NoSeat && e.seating.Agent(seat) != 0 {
			e.seating.Rotate()
		}
	} else {
		e.seating.Place(e.wantSeat)
	}
	for seat := range e.seated {
		e.seated[seat] = e.players[e.seating.Agent(seat)]
	}
	chance.Seed(Derive(seed, opponentStream))
}

// playAlone lets the opponents play up to the caller's next decision.
func (e *Env) playAlone() (*TimeStep, error) {
	if err := e.drive(context.Background(), (*envScript)(e), e.table.driver.tables); err != nil {
		return nil, err
	}
	return &e.step, nil
}

func (e *Env) drive(ctx context.Context, script Script, tables []*Table) error {
	err := e.table.driver.drive(ctx, tables, script)
	if errors.Is(err, ErrIllegal) {
		return errors.New(err.Error()) // ErrIllegal would blame the caller, and promise a game to go on with
	}
	return err
}

// envScript plays an Env up to the caller's next decision or to the end, and fills in its time step.
type envScript Env

func (e *envScript) Deal(t *Table) error {
	if e.dealsLeft > 0 {
		(*Env)(e).sitDown(e.wantSeat, e.seed)
		t.Reset(e.seed)
	}
	return nil
}

func (e *envScript) Decide(ctx context.Context, t *Table) error {
	if opponent := e.seated[t.Seat]; opponent != nil {
		return t.Ask(ctx, opponent)
	}
	t.Leave()
	e.step.Seat = t.Seat
	clear(e.step.Rewards)
	return e.observe()
}

func (e *envScript) End(t *Table) error {
	if e.dealsLeft == 0 {
		copy(e.step.Rewards, t.Result.Rewards)
		t.State.Look(t.View, e.step.Seat)
		return e.observe()
	}
	e.seed = Derive(e.seed, redealStream)
	e.dealsLeft--
	if e.dealsLeft == 0 {
		const never = "%s never asks for a decision under these rules: %d games in a row ended without one"
		return input.Errorf(never, e.spec.ID, maxDeals)
	}
	return nil
}

// observe completes the time step from the table's view.
func (e *envScript) observe() error {
	step, status := &e.step, e.table.State.Status()
	e.dealt, e.dealsLeft = true, 0
	step.Terminated, step.Truncated = status == Finished, status == Truncated
	e.table.View.Encode(step.Observation)
	step.Legal = AppendLegal(step.Legal[:0], e.table.View)
	step.Mask = MaskOf(step.Legal...)
	return CheckLegal(step.Legal, e.spec.MostActions())
}
