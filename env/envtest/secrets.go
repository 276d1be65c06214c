package envtest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// lookahead is how many decisions two worlds are followed for.
const lookahead = 12

// checkSecrets makes pairs of worlds that differ only in what one seat cannot know.
func (s *suite) checkSecrets() error {
	if s.Secrets == nil {
		return nil
	}
	mattered, tries := false, 0
	err := s.walkDecisions(func(table env.State) error {
		for seat := range s.spec.Players {
			scrambled := s.clone(table)
			s.Secrets.Scramble(scrambled, seat, s.rng)
			if err := s.differsFor(seat, table, scrambled); err != nil {
				return fmt.Errorf("seat %d can tell what is hidden from it: %w", seat, err)
			}
			tries++
			mattered = mattered || s.playAlike(s.clone(table), s.clone(scrambled), maxDecisions) != nil
			if err := s.follow(seat, s.newWorld(table), s.newWorld(scrambled)); err != nil {
				return fmt.Errorf("seat %d can tell what was hidden from it: %w", seat, err)
			}
		}
		return s.checkAlike(table)
	})
	if err == nil && tries > opening && !mattered {
		return errors.New("scrambling never changes the game, so it checks nothing")
	}
	return err
}

// checkAlike makes pairs of worlds that differ in a secret choice.
func (s *suite) checkAlike(table env.State) error {
	if s.Secrets.Alike == nil {
		return nil
	}
	legal := s.legal(table)
	a := pick(legal, s.rng)
	for _, b := range legal {
		for seat := range s.spec.Players {
			if a == b || seat == table.Seat() || !s.Secrets.Alike(a, b) {
				continue
			}
			x, y := s.newWorld(table), s.newWorld(table)
			if err := errors.Join(x.Step(a), y.Step(b)); err != nil {
				return err
			}
			if err := s.follow(seat, x, y); err != nil {
				return fmt.Errorf("seat %d can tell %s from %s: %w", seat, s.spec.ActionName(a), s.spec.ActionName(b), err)
			}
		}
	}
	return nil
}

// world is a table with a log of its own, which is nil if the game does not narrate.
type world struct {
	env.State
	log *env.Log
}

func (s *suite) newWorld(table env.State) world {
	w := world{State: s.clone(table)}
	if n, ok := w.State.(env.Narrator); ok {
		w.log = new(env.Log)
		n.SetLog(w.log)
	}
	return w
}

// follow plays on in two worlds that seat cannot tell apart. Its events must agree until one
// rightly reveals something, and while they agree so must the views at its decisions.
func (s *suite) follow(seat int, a, b world) error {
	if a.log == nil {
		return nil
	}
	for range lookahead {
		ea, eb := a.log.Seen(seat, 0), b.log.Seen(seat, 0)
		for i := range min(len(ea), len(eb)) {
			if ea[i] == eb[i] {
				continue
			}
			if s.Secrets.Reveals(ea[i], seat) || s.Secrets.Reveals(eb[i], seat) {
				return nil
			}
			return fmt.Errorf("the events differ: %+v and %+v", ea[i], eb[i])
		}
		if a.Status() != env.Running || b.Status() != env.Running {
			return nil
		}
		inStep := len(ea) == len(eb) && a.Seat() == b.Seat()
		if inStep && a.Seat() == seat {
			if err := s.differsFor(seat, a.State, b.State); err != nil {
				return fmt.Errorf("after the same events %v: %w", ea, err)
			}
		} else if s.keepQuiet(seat, a) || s.keepQuiet(seat, b) {
			continue
		}
		if !inStep {
			return nil
		}
		action := pick(s.legal(a.State), s.rng)
		if !slices.Contains(s.legal(b.State), action) {
			return nil
		}
		if err := errors.Join(a.Step(action), b.Step(action)); err != nil {
			return err
		}
	}
	return nil
}

// keepQuiet lets another seat than the given one take a quiet action, and reports whether it did.
func (s *suite) keepQuiet(seat int, w world) bool {
	if s.Secrets.Quiet == nil || w.Seat() == seat {
		return false
	}
	for _, a := range s.legal(w.State) {
		if s.Secrets.Quiet(a) {
			return w.Step(a) == nil
		}
	}
	return false
}

// checkDealing deals tables from views, into the true table and into a scrambled one.
func (s *suite) checkDealing() error {
	dealer, ok := s.game.(env.Dealer)
	if !ok {
		return nil
	}
	varied, tries := false, 0
	err := s.walkDecisions(func(table env.State) error {
		seat, seed := table.Seat(), s.rng.Uint64()
		a, b, c := s.clone(table), s.clone(table), s.game.NewState()
		if s.Secrets != nil {
			s.Secrets.Scramble(b, seat, s.rng)
		}
		view := s.look(table, seat)
		if err := errors.Join(dealer.Deal(a, view, seed), dealer.Deal(b, s.look(b, seat), seed), dealer.Deal(c, view, seed+1)); err != nil {
			return err
		}
		if err := errors.Join(s.differsFor(seat, table, a), s.differsFor(seat, table, c)); err != nil {
			return fmt.Errorf("the dealt table does not give the view: %w", err)
		}
		tries++
		varied = varied || s.playAlike(s.clone(a), c, maxDecisions) != nil
		if err := errors.Join(s.differs(a, b), s.playAlike(a, b, opening)); err != nil {
			return fmt.Errorf("the dealt table depends on the true hidden cards: %w", err)
		}
		for other := range s.spec.Players {
			if err := s.look(a, other).Validate(); err != nil {
				return fmt.Errorf("the dealt table leads to an impossible view: %w", err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if s.Secrets != nil && tries > opening && !varied {
		return errors.New("the seed makes no difference")
	}
	return s.checkHoles(dealer)
}
