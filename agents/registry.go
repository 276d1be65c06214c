// Package agents turns a name, as the command line takes it, into an agent.
//
// A name is a bot ("expert"), "trained", an agent added with [Register], a policy file, a run
// folder, or "exec:COMMAND". Options follow it, as in "trained@temperature=2". [Open] reads a name
// from the user; [OpenSealed] reads one from anybody else.
//
// Importing this package registers every built-in game.
package agents

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Definition is a kind of agent in the registry.
type Definition struct {
	Name string // letters, digits, - and _
	// Options lists the keys that it takes. The key "policy" is special: its value is "trained",
	// a policy file or a run folder, which arrives loaded in [Setup.Policy].
	Options []string
	// Plays tells whether it can play the game with this ID. Nil stands for every game.
	Plays func(game string) bool
	// Baseline makes it one of the bots of each game that it plays. Those are listed and served, and
	// training measures against them. Register the weakest first: the last gives the hints, and is
	// the default opponent.
	Baseline bool
	// New makes an instance for one goroutine, and may be called from several at once.
	// It opens no path and runs no command that an option names, since servers call it too.
	New func(Setup) (env.Agent, error)

	needs string // ends the sentence that says that it does not play a game
	owner any    // with which it leaves the registry, or nil
}

// Setup is what an agent is made from.
type Setup struct {
	Game    env.Game
	Options map[string]string // those that were given, by their keys in Definition.Options; read only
	Policy  *policy.Policy    // nil unless the name has one; it fits Game
}

func (d Definition) plays(game string) bool { return d.Plays == nil || d.Plays(game) }

var registry = struct {
	sync.RWMutex
	kinds []Definition
}{kinds: []Definition{
	{Name: "random", Baseline: true, New: newBot("random")}, bot("simple"), bot("expert"),
	{
		Name: trained, Options: policyOptions, New: newPolicyAgent,
		Plays: func(game string) bool { return slices.Contains(checkpoints.Games(), game) },
	},
}}

func bot(name string) Definition {
	return Definition{
		Name: name, Baseline: true, New: newBot(name),
		Plays: func(game string) bool { return slices.Contains(bots.Names(game), name) },
	}
}

func newBot(name string) func(Setup) (env.Agent, error) {
	return func(s Setup) (env.Agent, error) { return bots.New(s.Game.Spec().ID, name) }
}

var word = regexp.MustCompile(`^[\pL\pN_-]+$`)

// Register makes a kind of agent known to [Open], and so to every command. Call it from an init
// function. Kinds that play different games may share a name, so a game's own bots can be "simple"
// and "expert". It panics if the name is taken for one of its games.
func Register(d Definition) {
	if !word.MatchString(d.Name) || d.New == nil {
		panic("agents: a Definition needs New, and a Name of letters, digits, - and _")
	}
	if err := add(d); err != nil {
		panic("agents: " + err.Error())
	}
}

func add(d Definition) error {
	registry.Lock()
	defer registry.Unlock()
	if namesake, taken := find(registry.kinds, d.Name); taken {
		if err := clash(d, namesake); err != nil {
			return fmt.Errorf("%q is registered twice: %w", d.Name, err)
		}
	}
	registry.kinds = append(registry.kinds, d)
	return nil
}

// clash says why d cannot have the name of another kind, as far as the games registered by now show.
func clash(d, namesake Definition) error {
	switch {
	case namesake.Name == trained:
		return errors.New("that name is for the shipped policies")
	case d.Plays == nil:
		return errors.New("give it Plays, so that it has that name only in its own games")
	}
	for _, game := range env.Definitions() {
		if d.plays(game.ID) && namesake.plays(game.ID) {
			return fmt.Errorf("both play %s", game.ID)
		}
	}
	return nil
}

func kinds() []Definition {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Clone(registry.kinds)
}

// find returns the kind with this name. Several become one, which is whichever of them plays the game.
func find(kinds []Definition, name string) (Definition, bool) {
	var named namesakes
	for _, d := range kinds {
		if input.Fold(d.Name) == input.Fold(name) {
			named = append(named, d)
		}
	}
	switch len(named) {
	case 0:
		return Definition{}, false
	case 1:
		return named[0], true
	}
	joint := Definition{Name: named[0].Name, Plays: func(game string) bool { return len(named.playing(game)) > 0 }, New: named.newAgent}
	for _, d := range named {
		joint.Options = append(joint.Options, d.Options...)
	}
	return joint, true
}

// namesakes are the kinds that share a name.
type namesakes []Definition

func (n namesakes) playing(game string) namesakes {
	return slices.DeleteFunc(slices.Clone(n), func(d Definition) bool { return !d.plays(game) })
}

func (n namesakes) newAgent(s Setup) (env.Agent, error) {
	game := s.Game.Spec().ID
	if n = n.playing(game); len(n) != 1 {
		return nil, input.Errorf("%d agents are registered under this name for %s; give each a name of its own", len(n), game)
	}
	for _, key := range slices.Sorted(maps.Keys(s.Options)) {
		if !slices.Contains(n[0].Options, key) {
			return nil, input.Errorf("it takes no option %s in %s", input.Quote(key), game)
		}
	}
	return n[0].New(s)
}

// Names lists the registered agents that can play the game with this ID, or all of them for "".
func Names(game string) []string {
	return namesOf(func(d Definition) bool { return game == "" || d.plays(game) })
}

// Baselines lists the bots of the game with this ID, in the order registered. The first is "random".
func Baselines(game string) []string {
	return namesOf(func(d Definition) bool { return d.Baseline && d.plays(game) })
}

// StrongestBaseline returns the last of [Baselines].
func StrongestBaseline(game string) string {
	names := Baselines(game)
	return names[len(names)-1]
}

func namesOf(wanted func(Definition) bool) (names []string) {
	for _, d := range kinds() {
		if !slices.Contains(names, d.Name) && wanted(d) {
			names = append(names, d.Name)
		}
	}
	return names
}
