package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/export/bridge"
)

// walked is a walk as a client gets it.
type walked struct {
	walk
	Steps []struct {
		step
		View json.RawMessage `json:"view"`
	} `json:"steps"`
	Progress *progress `json:"progress"`
}

// walk asks for a table's walk until it is made.
func (s *site) walk(id string) walked {
	for {
		w := decoded[walked](s.call("GET /v1/tables/"+id+"/walk", nil))
		if w.Progress == nil {
			return w
		}
	}
}

// playBy plays a table to its end, and returns the last that was seen of it.
func (s *site) playBy(at seen, choose func(seen) env.Action) seen {
	for at.Result == nil {
		at = s.move(at, choose(at))
	}
	return at
}

func (s *site) hinted(at seen) env.Action {
	return decoded[answer](s.call("GET /v1/tables/"+at.ID+"/hint", nil)).Action
}

// showsWhatWasSent checks a walk against all that its player was sent during the game.
func showsWhatWasSent(t *testing.T, w walked, sent []seen) {
	t.Helper()
	if len(w.Steps) != len(sent)-1 {
		t.Fatalf("%s: %d moves have %d steps", sent[0].Game, len(sent)-1, len(w.Steps))
	}
	for i, got := range w.Steps {
		want := sent[i]
		if !bytes.Equal(got.View, want.View) || got.Text != want.Text ||
			!slices.Equal(got.Moves, want.Moves) || !slices.Equal(got.Events, want.Events) {
			t.Fatalf("%s, move %d: the walk has %s and %v, but the player saw %s and %v",
				want.Game, i, got.View, got.Events, want.View, want.Events)
		}
	}
}

// The prices have no part in what is shown, so here the slow games go without them.
func TestAWalkShowsOnlyWhatThePlayerWasSent(t *testing.T) {
	s := start(t, Config{Agents: open("random")})
	for id, players := range map[string]int{"trash": 3, "war": 3, "traders": 4, "toss": 2, "leduc": 2} {
		sent := s.playOut(object{"game": id, "seat": 1, "rules": object{"players": players}})
		table := must(s.tables.get(sent[0].ID))
		table.game = struct{ env.Game }{table.game} // which cannot deal hidden cards anew
		showsWhatWasSent(t, s.walk(sent[0].ID), sent)
	}
}

// foldKing sits at Kuhn poker until the player may fold the King, which wins every showdown.
func (s *site) foldKing() (at seen, fold env.Action) {
	for {
		at = s.sit(object{"game": "kuhn", "seat": 1, "opponents": []string{"random"}})
		i := slices.IndexFunc(at.Moves, func(m bridge.Move) bool { return m.Name == "fold" })
		if i >= 0 && bytes.Contains(at.View, []byte(`"card":"K`)) {
			return at, at.Moves[i].Action
		}
	}
}

func TestAWalkPricesAMoveAndBlamesNobodyForAHint(t *testing.T) {
	s := start(t, Config{Game: "kuhn"})
	for hinted, grade := range map[bool]string{false: "blunder", true: ""} {
		at, fold := s.foldKing()
		s.call("GET /v1/tables/"+at.ID+"/walk", nil).is(http.StatusConflict, "not over")
		if hinted { // no served agent would give this one
			must(s.tables.get(at.ID)).hints[0] = fold
		} else if s.hinted(at) == fold {
			t.Fatal("the hint is to fold")
		}
		s.move(at, fold)
		w := s.walk(at.ID)
		got := w.Steps[0]
		// A call wins 2 chips, and a fold loses 1.
		if math.Abs(got.Cost.Mean-3) > 0.05 || math.Abs(w.Total.Mean-got.Cost.Mean) > 0.05 || !w.Points {
			t.Errorf("it cost %v, and in all %v", got.Cost, w.Total)
		}
		if got.Played != fold || *got.Instead == fold || got.Hinted != hinted || got.Grade != grade {
			t.Errorf("hinted is %v, and the step %+v", hinted, got.step)
		}
	}
}

func TestAReviewThatWasGivenUpStartsAgain(t *testing.T) {
	s := start(t, Config{Game: "war"})
	id := s.playOut(object{"opponents": []string{"simple"}})[0].ID
	for range 2 {
		s.call("GET /v1/tables/"+id+"/walk", nil).is(http.StatusOK, `{"progress":{"stage":`)
		job := must(s.tables.get(id)).reviews[firstPass]
		job.giveUp.Reset(0)
		<-job.done
		if !errors.Is(job.err, context.Canceled) {
			t.Fatalf("the review ended with %v", job.err)
		}
	}
}
