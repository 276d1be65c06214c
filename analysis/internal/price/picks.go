package price

import (
	"context"
	"maps"
	"slices"

	"github.com/trashgym/trashgym/analysis/internal/hand"
	"github.com/trashgym/trashgym/env"
)

// trialsInAGame is about how many moves are tried at the picks of one game.
const trialsInAGame = 16

// pick is a decision that may be a choice between cards.
type pick struct {
	move  int // how many came before it
	seat  int
	held  hand.Hand
	legal []env.Action
	grew  bool // the hand gained cards by the seat's next decision, and lost none
}

// pickSearch is a script in which the reference plays, to find the decisions that bring it cards.
type pickSearch struct {
	selfPlay
	hands handReader
	picks map[*playedGame][]pick
}

// look returns a seat's hand, and notes whether it has grown since the seat last decided.
func (s *pickSearch) look(t *env.Table, seat int) (hand.Hand, error) {
	held, err := s.hands.read(t, seat)
	picks := s.picks[s.at[t.Place]]
	for i, last := range slices.Backward(picks) {
		if last.seat == seat {
			picks[i].grew = len(held.Gain(last.held)) > 0
			break
		}
	}
	return held, err
}

func (s *pickSearch) Decide(ctx context.Context, t *env.Table) error {
	held, err := s.look(t, t.Seat)
	if err != nil {
		return err
	}
	g := s.at[t.Place]
	legal := env.AppendLegal(nil, t.View)
	s.picks[g] = append(s.picks[g], pick{move: len(t.Moves), seat: t.Seat, held: held, legal: legal})
	return t.Ask(ctx, s.reference)
}

func (s *pickSearch) End(t *env.Table) error {
	for seat := range t.Spec.Players {
		if _, err := s.look(t, seat); err != nil {
			return err
		}
	}
	return s.selfPlay.End(t)
}

// pickTrial is one move of a pick.
type pickTrial struct {
	pick
	game int
	gain hand.Hand // nil until it is known
}

// chooseTrials returns the moves to be tried, at a few picks of each game.
func (s *pickSearch) chooseTrials() (all []trial, about []pickTrial) {
	for game, g := range s.games {
		var chance env.Rand
		chance.Seed(env.Derive(g.seed, pickStream))
		picks := slices.DeleteFunc(s.picks[g], func(p pick) bool { return !p.grew })
		env.Shuffle(&chance, picks)
		enough := len(all) + trialsInAGame
		for _, p := range picks {
			if len(all) >= enough {
				break
			}
			table := realTable(env.Derive(g.seed, dealStream), g.moves[:p.move])
			for _, a := range someOf(p.legal, chance.Uint64()) {
				all = append(all, trial{table, a, env.Derive(g.seed, trialStream, uint64(p.move))})
				about = append(about, pickTrial{pick: p, game: game})
			}
		}
	}
	return all, about
}

// tryPicks plays the moves out, and returns the outcomes of those that brought different cards.
func (s *pickSearch) tryPicks(ctx context.Context, p *pricer) ([][]outcome, error) {
	all, about := s.chooseTrials()
	script := p.newTrials(p.game)
	script.watch = func(t *env.Table, trial int) error { return about[trial].noteGain(t, s.hands) }
	prices, err := script.play(ctx, all)
	if err != nil {
		return nil, err
	}
	tried := make([][]outcome, len(s.games))
	for i, t := range about {
		if len(t.gain) > 0 {
			tried[t.game] = append(tried[t.game], outcome{t.seat, t.move + 1, t.gain, prices[i]})
		}
	}
	kept := make([][]outcome, len(s.games))
	for _, g := range groupsOf(tried) {
		if g.differs() {
			for _, m := range g {
				kept[m.game] = append(kept[m.game], m.outcome)
			}
		}
	}
	return kept, nil
}

// noteGain takes the first change in the mover's hand for the move's doing. That may come only when
// all have picked, but no later than the mover's next decision.
func (p *pickTrial) noteGain(t *env.Table, hands handReader) error {
	if p.gain != nil {
		return nil
	}
	held, err := hands.read(t, p.seat)
	if t.Seat == p.seat || held != nil && !maps.Equal(held, p.held) {
		p.gain = held.Gain(p.held)
	}
	return err
}
