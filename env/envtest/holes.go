package envtest

import (
	"fmt"
	"strings"

	"github.com/trashgym/trashgym/env"
)

// A dealer has a hole if real tables show something that no table dealt for the same view does.
// A sound dealer need not have the true odds, so the search asks only whether a thing ever comes
// up. A few deals for each position name the suspects, and very many deals then try each of them.
const (
	fewestHoleGames  = 100
	mostHoleGames    = 400 // more would let a value that is merely rare come up often enough to be suspected
	positionsPerGame = 4
	screeningDeals   = 16
	confirmingDeals  = 50_000
	gamesToConvict   = 5 // games in which no deal shows a feature, for it to be a hole
	gamesToAcquit    = 3 // games in which a confirming deal shows it, for it to be none
)

// position is a decision at a real table, with an action to take there.
type position struct {
	table    env.State
	view     env.View // of the seat that decides
	action   env.Action
	seed     uint64
	decision int
}

// feature is the value of one input of a seat's tensor, at a position or after its action.
// Looking after the action brings out what no seat sees yet, like the top of the deck.
type feature struct {
	afterAction bool
	input       int
	value       float32
}

// sighting is a feature that a seat has at a real table.
type sighting struct {
	feature
	seat int
	at   *position
}

// holeFinder holds the buffers of one search for holes.
type holeFinder struct {
	*suite
	dealer  env.Dealer
	scratch env.State
	view    env.View
	inputs  []float32
}

// checkHoles compares what the seats see at real tables with what they see at dealt ones.
func (s *suite) checkHoles(dealer env.Dealer) error {
	f := &holeFinder{suite: s, dealer: dealer, scratch: s.game.NewState(), view: s.game.NewView()}
	f.inputs = make([]float32, s.spec.ObservationSize())
	suspects, err := f.screen()
	if err != nil {
		return err
	}
	for _, sightings := range suspects {
		if err := f.confirm(sightings); err != nil {
			return err
		}
	}
	return nil
}

// screen returns, for each feature that a few deals missed, a sighting from each game where they did.
func (f *holeFinder) screen() ([][]sighting, error) {
	var suspects [][]sighting
	index := map[feature]int{}
	var buffer []sighting
	for seed := range uint64(min(max(5*f.Games, fewestHoleGames), mostHoleGames)) {
		positions, err := f.samplePositions(seed)
		if err != nil {
			return nil, err
		}
		for _, p := range positions {
			buffer, err = f.appendSightings(buffer[:0], p)
			if err != nil {
				return nil, err
			}
			missed, err := f.neverDealt(buffer, screeningDeals)
			if err != nil {
				return nil, err
			}
			for _, seen := range missed {
				i, ok := index[seen.feature]
				if !ok {
					index[seen.feature] = len(suspects)
					suspects = append(suspects, []sighting{seen})
				} else if suspects[i][len(suspects[i])-1].at.seed != seed {
					suspects[i] = append(suspects[i], seen)
				}
			}
		}
	}
	return suspects, nil
}

// confirm returns an error if the sightings, which are of one feature, show a hole.
func (f *holeFinder) confirm(sightings []sighting) error {
	absent, present := 0, 0
	for i, seen := range sightings {
		if present == gamesToAcquit || absent+len(sightings)-i < gamesToConvict {
			break
		}
		missed, err := f.neverDealt([]sighting{seen}, confirmingDeals)
		if err != nil {
			return err
		}
		if len(missed) == 0 {
			present++
			continue
		}
		absent++
		if absent == gamesToConvict {
			return f.describeHole(seen)
		}
	}
	return nil
}

// samplePositions plays a random game, and returns a few of its decisions, each as likely as any other.
func (f *holeFinder) samplePositions(seed uint64) ([]*position, error) {
	var positions []*position
	var legal []env.Action
	table := f.scratch
	table.Reset(seed)
	for n := 0; n < maxDecisions && table.Status() == env.Running; n++ {
		table.Look(f.view, table.Seat())
		legal = env.AppendLegal(legal[:0], f.view)
		action := pick(legal, f.rng)
		slot := f.rng.IntN(n + 1)
		if n < positionsPerGame {
			slot = n
			positions = append(positions, &position{table: f.game.NewState(), view: f.game.NewView(), seed: seed})
		}
		if slot < positionsPerGame {
			p := positions[slot]
			p.table.CopyFrom(table)
			p.table.Look(p.view, table.Seat())
			p.action, p.decision = action, n
		}
		if err := table.Step(action); err != nil {
			return nil, err
		}
	}
	return positions, nil
}

// appendSightings appends all that the seats see at the real table: first before the action, and seat by seat.
func (f *holeFinder) appendSightings(dst []sighting, p *position) ([]sighting, error) {
	f.scratch.CopyFrom(p.table)
	for _, afterAction := range []bool{false, true} {
		if afterAction {
			if err := f.scratch.Step(p.action); err != nil {
				return nil, err
			}
		}
		for seat := range f.spec.Players {
			f.encode(seat)
			for input, value := range f.inputs {
				dst = append(dst, sighting{feature{afterAction, input, value}, seat, p})
			}
		}
	}
	return dst, nil
}

// neverDealt deals up to so many tables, and deletes the sightings that one of them repeats.
// The sightings are of one position, in the order of appendSightings.
func (f *holeFinder) neverDealt(sightings []sighting, deals int) ([]sighting, error) {
	for ; deals > 0 && len(sightings) > 0; deals-- {
		p := sightings[0].at
		if err := f.dealer.Deal(f.scratch, p.view, f.rng.Uint64()); err != nil {
			return nil, err
		}
		stepped, encodedSeat := false, env.NoSeat
		missed := sightings[:0]
		for _, seen := range sightings {
			if seen.afterAction && !stepped {
				if err := f.scratch.Step(p.action); err != nil {
					return nil, fmt.Errorf("a dealt table refuses an action of its view: %w", err)
				}
				stepped, encodedSeat = true, env.NoSeat
			}
			if seen.seat != encodedSeat {
				f.encode(seen.seat)
				encodedSeat = seen.seat
			}
			if f.inputs[seen.input] != seen.value {
				missed = append(missed, seen)
			}
		}
		sightings = missed
	}
	return sightings, nil
}

// encode writes a seat's tensor of the scratch table to f.inputs.
func (f *holeFinder) encode(seat int) {
	f.scratch.Look(f.view, seat)
	f.view.Encode(f.inputs)
}

func (f *holeFinder) describeHole(seen sighting) error {
	p := seen.at
	when := fmt.Sprintf("seed %d, decision %d", p.seed, p.decision)
	table := f.clone(p.table)
	if seen.afterAction {
		when += ", after " + f.spec.ActionName(p.action)
		if err := table.Step(p.action); err != nil {
			return err
		}
	}
	segment, offset := segmentOf(f.spec, seen.input)
	return fmt.Errorf("the dealer has a hole in segment %q (%s): at %s, seat %d has %g at its input %d, "+
		"but in none of %d tables dealt from the view of seat %d, and so in %d more games. The real table gives it\n%s",
		segment.Name, strings.Join(segment.Fields, ", "), when, seen.seat, seen.value, offset,
		confirmingDeals, p.table.Seat(), gamesToConvict-1, f.snapshotAt(table, seen.seat).json)
}

// segmentOf returns the segment that holds an input, and the input's place in it.
func segmentOf(spec env.Spec, input int) (env.Segment, int) {
	i := 0
	for input >= spec.Segments[i].Size {
		input -= spec.Segments[i].Size
		i++
	}
	return spec.Segments[i], input
}
