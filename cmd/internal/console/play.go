// Package console seats a person at a table with agents, by way of a terminal.
//
// All that it shows comes from that seat's view and events, so it has no secret to give away.
package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// Table says who plays what.
type Table struct {
	Game env.Game
	Seat int // the player's, or env.NoSeat to draw for it
	Seed uint64
	// Opponents fill the other sides in order. The last one also takes any that are left.
	Opponents []arena.Entrant
	Partner   arena.Entrant // fills the other seats of the player's team
	Adviser   arena.Entrant // gives the hints, under its name, if it has New
	Record    io.Writer     // if set, it gets a record of the game at its end
}

// The streams of chance that come from a table's seed.
const (
	dealStream = iota
	seatStream
	agentStream
	hintStream
)

// opponent is an agent in its seat.
type opponent struct {
	arena.Entrant
	agent env.Agent
}

// session is a game under way.
type session struct {
	Table
	*Console
	spec      env.Spec
	state     env.State
	view      env.View
	feed      env.Feed
	opponents []opponent // by seat
	rng       *rand.Rand // the opponents'
	sitting   record.Sitting
}

// Play plays one game. Its error is [ErrLeft] if the player does not stay to the end.
func (c *Console) Play(ctx context.Context, t Table) (err error) {
	s := &session{Table: t, Console: c, spec: t.Game.Spec(), state: t.Game.NewState(), view: t.Game.NewView()}
	s.opponents = make([]opponent, s.spec.Players)
	s.rng = rand.New(rand.NewPCG(env.Derive(t.Seed, agentStream), 0))
	if s.Seat == env.NoSeat {
		s.Seat = int(env.Derive(t.Seed, seatStream) % uint64(s.spec.Players))
	}
	s.sitting = record.Sitting{Game: t.Game, Seed: t.Seed, Deal: env.Derive(t.Seed, dealStream)}
	defer func() { err = cmp.Or(err, s.dismiss()) }()
	if err := s.sitDown(); err != nil {
		return err
	}
	s.feed.Follow(s.state, s.spec.Players)
	for s.state.Reset(s.sitting.Deal); s.state.Status() == env.Running; {
		move := s.opponentMove
		if s.state.Seat() == s.Seat {
			move = s.playerMove
		}
		if err := cmp.Or(move(ctx), ctx.Err()); err != nil {
			return err
		}
	}
	s.show()
	var result env.Result
	if err := s.spec.ReadResult(&result, s.state); err != nil {
		return err
	}
	s.say("\n%s", s.verdict(&result))
	if t.Record == nil {
		return nil
	}
	for _, o := range s.opponents {
		s.sitting.Names = append(s.sitting.Names, cmp.Or(o.Name, record.Person))
	}
	return s.sitting.Write(t.Record, s.state)
}

func (s *session) step(a env.Action) error {
	s.sitting.Actions = append(s.sitting.Actions, a)
	return s.state.Step(a)
}

// sitDown makes the opponents, and introduces them.
func (s *session) sitDown() error {
	var names []string
	for seat := range s.opponents {
		if seat == s.Seat {
			continue
		}
		entrant, role := s.Partner, "your partner, "
		if side, own := s.spec.Side(seat), s.spec.Side(s.Seat); side != own {
			if side > own {
				side--
			}
			entrant, role = s.Opponents[min(side, len(s.Opponents)-1)], ""
		}
		agent, err := entrant.New()
		if err != nil {
			return entrant.Blame(err)
		}
		s.opponents[seat], names = opponent{entrant, agent}, append(names, fmt.Sprintf("Seat %d is %s%s.", seat, role, entrant.Name))
	}
	if len(names) == 0 {
		names = []string{"You play alone."}
	}
	s.say("You are Seat %d. %s", s.Seat, strings.Join(names, " "))
	s.say("At any choice you can type ? for the rules, hint for advice, or quit.")
	return nil
}

func (s *session) dismiss() (err error) {
	for _, o := range s.opponents {
		err = errors.Join(err, o.Close(o.agent))
	}
	return err
}

func (s *session) opponentMove(ctx context.Context) error {
	seat := s.state.Seat()
	o := s.opponents[seat]
	s.state.Look(s.view, seat)
	action, err := s.feed.Act(ctx, o.agent, seat, s.view, s.rng)
	if err == nil {
		err = s.step(action)
	}
	if err != nil {
		return fmt.Errorf("agent %s in seat %d: %w", input.Quote(o.Name), seat, err)
	}
	return nil
}

// show tells the player the news, and draws the table.
func (s *session) show() {
	s.say("")
	if events := s.feed.Read(s.Seat); len(events) > 0 {
		s.say("%s", story(events, s.Seat))
	}
	s.state.Look(s.view, s.Seat)
	s.say("%s", address(strings.TrimRight(s.view.String(), "\n"), s.Seat, inViews))
}

func (s *session) playerMove(ctx context.Context) error {
	s.show()
	moves := menuOf(s.spec, s.view, s.Seat)
	i, err := s.choose(ctx, moves, helper{
		hint:  func() error { return s.hint(ctx, moves) },
		rules: func() { s.teach(s.Game) },
	})
	if err != nil {
		return err
	}
	return s.step(moves[i].action)
}

// hint shows what the adviser would do. It has chance of its own, so asking changes nothing in the game.
func (s *session) hint(ctx context.Context, moves menu) error {
	if s.Adviser.New == nil {
		s.say("There is no policy or bot to ask in this game. Name a policy file in --agents, and it gives hints.")
		return nil
	}
	chances, err := s.advice(ctx)
	if err != nil {
		return fmt.Errorf("hint: %w", err)
	}
	if i := slices.IndexFunc(moves, func(m choice) bool { return chances[m.action] == 1 }); i >= 0 {
		s.say("%s would choose %d: %s.", s.Adviser.Name, moves[i].number, moves[i].text)
		return nil
	}
	s.say("%s mixes its moves. This is how often it would choose each, not your chance of winning:", s.Adviser.Name)
	for _, m := range moves {
		s.say("%3d. %5.1f%%  %s", m.number, 100*chances[m.action], m.text)
	}
	return nil
}

// advice returns the adviser's chance of each action. One that cannot state them gives 1 to its choice.
func (s *session) advice(ctx context.Context) (chances []float64, err error) {
	adviser, err := s.Adviser.New()
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, s.Adviser.Close(adviser)) }()
	chances = make([]float64, s.spec.ActionsAt(s.view))
	if strategy, ok := adviser.(env.Strategy); ok {
		return chances, strategy.Probabilities(ctx, [][]float64{chances}, []env.View{s.view})
	}
	switch a, err := adviser.Act(ctx, s.view, rand.New(rand.NewPCG(env.Derive(s.Seed, hintStream), 0))); {
	case err != nil:
		return nil, err
	case !env.IsLegal(s.view, a):
		return nil, fmt.Errorf("%s chose %q: %w", s.Adviser.Name, s.spec.ActionName(a), env.ErrIllegal)
	default:
		chances[a] = 1
	}
	return chances, nil
}

func (s *session) verdict(result *env.Result) string {
	if !s.spec.PaysScores(result) {
		return s.outcome(result)
	}
	score := func(seat int) string { return fmt.Sprintf("%.10g", result.Rewards[seat]) }
	text := "You score " + score(s.Seat) + "."
	if s.hasPartners() {
		text = "Your team scores " + score(s.Seat) + "."
	}
	for seat := range s.spec.Players {
		if s.spec.Side(seat) != s.spec.Side(s.Seat) {
			text += fmt.Sprintf(" Seat %d scores %s.", seat, score(seat))
		}
	}
	switch {
	case s.state.Status() == env.Truncated:
		return "The game reached its limit on turns. " + text
	case s.spec.Sides() == 1: // which has nobody to beat
		return text
	}
	return text + " " + s.outcome(result)
}

func (s *session) hasPartners() bool { return len(s.spec.Seats(s.spec.Side(s.Seat))) > 1 }

// outcome says whether the player won.
func (s *session) outcome(result *env.Result) string {
	wins, shares, loses := "You win!", "You share the win.", "You lose."
	if s.hasPartners() {
		wins, shares, loses = "Your team wins!", "Your team shares the win.", "Your team loses."
	}
	switch share := s.spec.Share(result, s.Seat); {
	case s.state.Status() == env.Truncated && s.spec.Sides() == 1:
		return "The game reached its limit on turns. " + loses
	case s.state.Status() == env.Truncated:
		return "Nobody wins: the game reached its limit on turns."
	case share == 1:
		return wins
	case share > 0:
		return shares
	}
	return loses
}
