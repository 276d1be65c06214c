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

	"github.com/trashgym/trashgym/analysis/review"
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

func (s *site) hinted(at seen) env.Action {
	return decoded[answer](s.call("GET /v1/tables/"+at.ID+"/hint", nil)).Action
}

// withoutWorlds is a game that cannot deal its hidden cards anew, so that its moves get no costs.
type withoutWorlds struct{ env.Game }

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
		table.game = withoutWorlds{table.game}
		showsWhatWasSent(t, s.walk(sent[0].ID), sent)
	}
}

// foldKing sits at Kuhn poker until the player may fold the King, which wins every showdown. The hint
// is to do so, or else not to.
func (s *site) foldKing(hinted bool) (at seen, fold env.Action) {
	for {
		at = s.sit(object{"seat": 1})
		i := slices.IndexFunc(at.Moves, func(m bridge.Move) bool { return m.Name == "fold" })
		if i >= 0 && bytes.Contains(at.View, []byte(`"card":"K`)) && (s.hinted(at) == at.Moves[i].Action) == hinted {
			return at, at.Moves[i].Action
		}
	}
}

// badHints serves Kuhn poker with hints at random. The strongest bot still prices the moves.
func badHints() Config { return Config{Game: "kuhn", Agents: open("random")} }

func TestAWalkPricesAMoveAndBlamesNobodyForAHint(t *testing.T) {
	s := start(t, badHints())
	for hinted, grade := range map[bool]string{false: "blunder", true: ""} {
		at, fold := s.foldKing(hinted)
		s.call("GET /v1/tables/"+at.ID+"/walk", nil).is(http.StatusConflict, "not over")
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

func TestOnlyATotalThatMayHideMuchGetsACloserLook(t *testing.T) {
	for _, c := range []struct {
		low, high    float64
		points, want bool
	}{{-0.1, 0.4, false, true}, {0.1, 0.6, false, false}, {-0.1, 0.1, false, false}, {-0.1, 0.4, true, false}} {
		cost := review.Cost{Mean: (c.low + c.high) / 2, CI95: [2]float64{c.low, c.high}}
		if isInDoubt(review.Report{Points: c.points, Decisions: []review.Decision{{Cost: &cost}}}) != c.want {
			t.Errorf("wrong for %+v", c)
		}
	}
}

type panickingGame struct{ env.Game }

func (panickingGame) NewState() env.State { panic("a fault in the game") }

func TestReviewsWaitTheirTurnAndOutliveAPanic(t *testing.T) {
	s := start(t, Config{Game: "kuhn"}, func(s *Server) { s.reviewers = newLock() })
	id := s.playOut(object{})[0].ID
	table := must(s.tables.get(id))
	sound := table.game
	table.game = panickingGame{sound}
	must(0, s.reviewers.acquire(t.Context()))
	s.call("GET /v1/tables/"+id+"/walk", nil).is(http.StatusOK, "progress")
	s.reviewers.release()
	s.call("GET /v1/tables/"+id+"/review", nil).is(http.StatusInternalServerError)
	table.game = sound
	s.call("GET /v1/tables/"+id+"/review", nil).is(http.StatusOK)
}
