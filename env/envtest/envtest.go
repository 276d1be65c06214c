// Package envtest checks that a game keeps the contracts of package env.
//
// A game's own test calls [Check] once for each set of rules that matters:
//
//	if err := envtest.Check(game, envtest.Config{Secrets: secrets}); err != nil {
//		t.Fatal(err)
//	}
//
// All checks are seeded, so a failure repeats. They count allocations, so the calling test must
// not be parallel.
package envtest

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/trashgym/trashgym/env"
)

// Config tells the checks what they cannot find out through the interfaces.
type Config struct {
	// Games is the number of random games in each check; 0 means 30.
	Games int
	// Secrets describes what seats cannot know. It is nil only for a game that hides nothing.
	Secrets *Secrets
	// Unencoded lists the view's JSON fields that the observation leaves out on purpose, like
	// "rules.max_turns". Every other field must be named by a segment and change the tensor.
	Unencoded []string
}

// Secrets describes a game's hidden information. Write it from the rules and not from the view,
// because it is what the view is checked against.
type Secrets struct {
	// Scramble changes at random all that seat cannot know about the running table s, and nothing
	// else. It leaves a table that play could have reached.
	Scramble func(s env.State, seat int, rng *rand.Rand)
	// Reveals reports whether e rightly shows seat something that was hidden from it, as its own
	// draw does. A game that narrates needs it.
	Reveals func(e env.Event, seat int) bool
	// Alike, if set, reports whether the other seats cannot tell action a from b.
	Alike func(a, b env.Action) bool
	// Quiet, if set, reports whether the other seats cannot tell a from having had no choice,
	// as with passing up a reaction.
	Quiet func(a env.Action) bool
}

// Check plays random games and returns the contracts that g broke, or nil. The game must be
// registered. The checks are:
//
//   - the spec is sound, and its rules give the same game again;
//   - one seed gives one game, on a used table too, and narration does not change it;
//   - exactly the masked actions are taken, and a refused one changes nothing;
//   - views are valid, survive JSON, and stay as they are when the table moves on;
//   - the tensor loses no field of the view, and no view that validates causes a panic;
//   - no view, tensor, text or event gives away a secret;
//   - results fit the game's payoff, partners are paid alike, and any luck is 0 on average;
//   - copies are exact and independent;
//   - play allocates nothing;
//   - a table dealt from a view gives that view, whatever the true hidden cards were;
//   - what any seat sees at a real table, or one action later, it also sees at some table that is
//     dealt from the deciding seat's view.
func Check(g env.Game, c Config) error {
	c.Games = cmp.Or(c.Games, 30)
	s := &suite{Config: c, game: g, spec: g.Spec()}
	if err := s.run("spec", s.checkSpec); err != nil {
		return err
	}
	return errors.Join(
		s.run("determinism", s.checkDeterminism),
		s.run("legality", s.checkLegality),
		s.run("views", s.checkViews),
		s.run("tensor", s.checkTensor),
		s.run("secrets", s.checkSecrets),
		s.run("results", s.checkResults),
		s.run("luck", s.checkLuck),
		s.run("copies", s.checkCopies),
		s.run("allocation", s.checkAllocation),
		s.run("dealing", s.checkDealing),
	)
}

// suite is one call of Check.
type suite struct {
	Config
	game env.Game
	spec env.Spec
	rng  *rand.Rand
}

func (s *suite) run(name string, check func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
		if err != nil {
			err = fmt.Errorf("%s (%s): %s: %w", s.spec.ID, s.spec.Rules, name, err)
		}
	}()
	s.rng = rand.New(rand.NewPCG(1, 2))
	return check()
}
