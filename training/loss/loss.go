// Package loss lets a module train with a loss of its own, in place of PPO's.
//
// A loss is a gorgonia formula over what the network gives and what happened in a step. Gorgonia
// differentiates only that, and the network stays on the vector kernels. [Register] it, and name it
// in the config key loss.
package loss

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"gorgonia.org/gorgonia"

	"github.com/trashgym/trashgym/internal/input"
)

// Node is a part of a formula. All are float32.
type Node = *gorgonia.Node

// Formula returns a vector: the loss of each step. Training lowers its mean. It is called a few times,
// to build graphs of several sizes, and must give the same formula each time.
type Formula func(s *Steps) Node

// Steps is some steps of a batch. A vector has a number for each. A matrix has a row for each, and
// columns for its legal actions, in no promised place; the other columns hold 0.
type Steps struct {
	Outputs
	// Fixed has the same numbers as Outputs, and no gradient flows through it.
	Fixed Outputs

	Legal     Node // matrix: 1 in the columns that stand for a legal action
	Chosen    Node // matrix: 1 in the column of the action taken
	Action    Node // matrix: the action's number
	LogMagnet Node // matrix: the magnet's log-probability, if ppo.magnet is above 0

	OldLogP   Node // vector: the log-probability that the action had when it was taken
	OldValue  Node // vector: the value then, which is the critic's if there is one
	Advantage Node // vector, normalised over the batch
	Return    Node // vector: the value's target

	// These scalars are the keys of those names under ppo, as their schedules stand.
	Clip, ValueWeight, Entropy, Barrier, Magnet Node
	// Done is the share of the run's steps that are done, for schedules of your own.
	Done Node
}

// Outputs is what the network gives now.
type Outputs struct {
	Logits     Node // matrix
	P, LogP    Node // matrices: the policy, which is the softmax over the legal actions
	ChosenLogP Node // vector: LogP of the action taken
	Value      Node // vector
}

var registry = struct {
	sync.RWMutex
	formulas map[string]Formula
}{formulas: map[string]Formula{}}

// Register gives a formula a name. Call it from an init function. It panics if the name is taken.
func Register(name string, f Formula) {
	registry.Lock()
	defer registry.Unlock()
	for taken := range registry.formulas {
		if input.Fold(taken) == input.Fold(name) {
			panic(fmt.Sprintf("loss: %q is registered twice", name))
		}
	}
	if name == "" || f == nil {
		panic("loss: Register needs a name and a formula")
	}
	registry.formulas[name] = f
}

// Lookup returns the formula of that name.
func Lookup(name string) (Formula, error) {
	registry.RLock()
	defer registry.RUnlock()
	names := slices.Sorted(maps.Keys(registry.formulas))
	if len(names) == 0 {
		return nil, input.Errorf("%s is not known: this program has registered no loss, so run the one that you built with it", input.Quote(name))
	}
	i, err := input.Choice(name, names)
	return registry.formulas[names[i]], err
}
