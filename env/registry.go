package env

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/trashgym/trashgym/internal/input"
)

// Definition is a game's entry in the registry.
type Definition struct {
	ID      string   // the name that users type
	Aliases []string // other names that it goes by
	Title   string
	Summary string // one line
	// New declares all the game's options on o, and then returns the game that they describe,
	// or an error that names the option that makes the table impossible. Every game has the
	// option "players".
	New func(o *Options) (Game, error)

	payoffs *sync.Map // by rules, where the game does not say
}

// Options lists the game's rule options with their defaults.
func (d Definition) Options() []Option {
	o, _ := newOptions(nil)
	_, _ = d.New(o) // only its declarations matter
	return o.declared
}

func (d Definition) names() []string { return append([]string{d.ID}, d.Aliases...) }

var registry struct {
	sync.RWMutex
	games []Definition // in order of ID
}

// Register makes a game known to [New], and so to every command. Call it from an init function.
// It panics if the name is taken.
func Register(d Definition) {
	if _, err := Add(d); err != nil {
		panic("env: " + err.Error())
	}
}

// Add is [Register] for a game that comes and goes while the program runs.
func Add(d Definition) (remove func(), _ error) {
	if d.ID == "" || d.New == nil {
		return nil, errors.New("a Definition needs an ID and New")
	}
	registry.Lock()
	defer registry.Unlock()
	for _, name := range d.names() {
		if _, taken := find(registry.games, name); taken {
			return nil, fmt.Errorf("game %q is registered twice", name)
		}
	}
	d.payoffs = new(sync.Map)
	registry.games = append(registry.games, d)
	slices.SortFunc(registry.games, func(a, b Definition) int { return cmp.Compare(a.ID, b.ID) })
	return sync.OnceFunc(func() {
		registry.Lock()
		defer registry.Unlock()
		registry.games = slices.DeleteFunc(registry.games, func(other Definition) bool { return other.ID == d.ID })
	}), nil
}

// Definitions lists the registered games in order of ID.
func Definitions() []Definition {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Clone(registry.games)
}

func find(games []Definition, name string) (Definition, bool) {
	folded := input.Fold(name)
	for _, d := range games {
		if slices.ContainsFunc(d.names(), func(n string) bool { return input.Fold(n) == folded }) {
			return d, true
		}
	}
	return Definition{}, false
}

// ErrNotKnown is wrapped by the error for a game that is not registered.
var ErrNotKnown = errors.New("is not known")

// Lookup finds a registered game by its ID or an alias.
func Lookup(name string) (Definition, error) {
	games := Definitions()
	if d, ok := find(games, name); ok {
		return d, nil
	}
	if input.IsCommand(name) {
		return Definition{}, input.Errorf("game %s is a command, which is not run here: only --game, a config and a sweep file start one", input.Quote(name))
	}
	ids := make([]string, len(games))
	for i, d := range games {
		ids[i] = d.ID
	}
	return Definition{}, input.Errorf("game %s %w%s", input.Quote(name), ErrNotKnown, input.Suggest(name, ids))
}

// New returns the named game under the given rules; nil gives the defaults.
// The game's package must have been imported. A game that is seen to break a contract is refused.
func New(name string, rules Rules) (Game, error) {
	d, err := Lookup(name)
	if err != nil {
		return nil, err
	}
	if rules.Drawn() {
		return nil, input.Errorf("%s: these rules draw options at random, which only training does; give each one value", d.ID)
	}
	game, err := d.game(rules)
	if err == nil {
		err = tryOut(game)
	}
	if err != nil {
		return nil, input.Errorf("%s: %w", d.ID, err)
	}
	return game, nil
}

func (d Definition) game(rules Rules) (Game, error) {
	o, err := newOptions(rules)
	if err != nil {
		return nil, err
	}
	game, err := d.New(o)
	if err == nil {
		if err := game.Spec().CheckSeats(); err != nil { // whatever else was typed, this is the cause
			return nil, err
		}
		if err := game.Spec().CheckPayoff(); err != nil {
			return nil, err
		}
	}
	return game, cmp.Or(o.check(rules), err)
}

// tryOut plays a few games at random, so that a game whose results mean nothing is refused before
// any work begins.
func tryOut(g Game) error {
	const mostGames, mostDecisions = 8, 1000
	if own, ok := g.(interface{ TryOut() error }); ok { // as one that another program runs
		return own.TryOut()
	}
	spec := g.Spec()
	var chance Rand
	var end Result
	var legal []Action
	table, view, decisions := g.NewState(), g.NewView(), 0
	_, lists := view.(Lister)
	_, listsMoves := view.(MoveLister)
	switch n := len(spec.Actions); {
	case listsMoves != spec.SendsJSON():
		return errors.New("a game has either Segments and Actions, or neither and a view with the method ListMoves of env.MoveLister")
	case n > MaxListedActions:
		return fmt.Errorf("it has %d actions; the limit is %d, so split a move into stages", n, MaxListedActions)
	case n > MaxActions && !lists:
		return fmt.Errorf("it has %d actions, and a Mask holds %d; give its view the method AppendLegal of env.Lister", n, MaxActions)
	}
	for seed := range uint64(mostGames) {
		for table.Reset(seed); table.Status() == Running; decisions++ {
			if decisions == mostDecisions {
				return nil
			}
			table.Look(view, table.Seat())
			legal = AppendLegal(legal[:0], view)
			if err := CheckLegal(legal, spec.MostActions()); err != nil {
				return err
			}
			if len(legal) == 0 || table.Step(legal[chance.IntN(len(legal))]) != nil {
				return nil //nolint:nilerr // Whatever plays it stops here with an error, and package envtest explains that
			}
		}
		if err := spec.ReadResult(&end, table); err != nil {
			return err
		}
		if err := spec.CheckPaid(&end); err != nil {
			return err
		}
	}
	return nil
}
