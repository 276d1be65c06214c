// Package agents turns a name, as the command line takes it, into an agent.
//
// A name is a bot ("expert"), "trained", an agent added with [Register], a policy file, a run
// folder, or "exec:COMMAND". Options follow it, as in "trained@temperature=2". [Open] reads a name
// from the user; [OpenSealed] reads one from anybody else.
//
// Importing this package registers every built-in game.
package agents

import (
	"fmt"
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
	// New makes an instance for one goroutine, and may be called from several at once.
	// It opens no path and runs no command that an option names, since servers call it too.
	New func(Setup) (env.Agent, error)

	needs string // ends the sentence that says that it does not play a game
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
	bot("random"), bot("simple"), bot("expert"),
	{
		Name: trained, Options: policyOptions, New: newPolicyAgent,
		Plays: func(game string) bool { return slices.Contains(checkpoints.Games(), game) },
	},
}}

func bot(name string) Definition {
	return Definition{
		Name:  name,
		Plays: func(game string) bool { return slices.Contains(bots.Names(game), name) },
		New:   func(s Setup) (env.Agent, error) { return bots.New(s.Game.Spec().ID, name) },
	}
}

var word = regexp.MustCompile(`^[\pL\pN_-]+$`)

// Register makes a kind of agent known to [Open], and so to every command. Call it from an init
// function. It panics if the name is taken.
func Register(d Definition) {
	if !word.MatchString(d.Name) || d.New == nil {
		panic("agents: a Definition needs New, and a Name of letters, digits, - and _")
	}
	registry.Lock()
	defer registry.Unlock()
	if _, taken := find(registry.kinds, d.Name); taken {
		panic(fmt.Sprintf("agents: %q is registered twice", d.Name))
	}
	registry.kinds = append(registry.kinds, d)
}

func kinds() []Definition {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Clone(registry.kinds)
}

func find(kinds []Definition, name string) (Definition, bool) {
	i := slices.IndexFunc(kinds, func(d Definition) bool { return input.Fold(d.Name) == input.Fold(name) })
	if i < 0 {
		return Definition{}, false
	}
	return kinds[i], true
}

// Names lists the registered agents that can play the game with this ID, or all of them for "".
func Names(game string) []string {
	var names []string
	for _, d := range kinds() {
		if game == "" || d.plays(game) {
			names = append(names, d.Name)
		}
	}
	return names
}
