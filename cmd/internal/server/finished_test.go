package server

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/analysis/review"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func TestAFinishedGameIsRecordedOnceAndReviewed(t *testing.T) {
	testenv.Long(t) // the expert solves the game within one request
	dir := t.TempDir()
	s := start(t, Config{Game: "leduc", Records: dir})
	s.call("GET /v1/tables/"+s.sit(object{"seat": 0}).ID+"/review", nil).is(http.StatusConflict, "not over")
	all := s.playOut(object{"seat": 0})
	end := all[len(all)-1]
	report := decoded[review.Report](s.call("GET /v1/tables/"+end.ID+"/review", nil))
	if len(report.Agents) != 1 || report.Agents[0].Decisions != end.MovesMade || report.Missing != "" || !report.Points {
		t.Errorf("after %d moves the review is %+v", end.MovesMade, report)
	}
	files := must(filepath.Glob(filepath.Join(dir, "*")))
	if len(files) != 1 || strings.Contains(files[0], end.ID[:8]) {
		t.Fatalf("the records are %v", files)
	}
	var game record.Game
	r := must(record.Read(t.Context(), []string{dir}, record.Selection{}, func(g record.Game) error {
		game = g
		return nil
	}))
	if fmt.Sprint(r.Agents) != "[person expert]" || !slices.Equal(game.Rewards, end.Result.Rewards) {
		t.Errorf("the record has %v and %+v", r.Agents, game)
	}
}

func TestAServedPolicyPlaysAtAnyStrength(t *testing.T) {
	s := start(t, Config{Game: "toss"})
	if at := s.sit(object{"seat": 0, "opponents": []string{"trained@strength=0.3"}}); at.Agents[1] != "trained@strength=0.3" {
		t.Errorf("the agents are %v", at.Agents)
	}
	for name, want := range map[string]string{"trained@strength=2": "from 0 to 1", "expert@strength=0.3": "not served", "trained@strength=1@temperature=2": "not served"} {
		s.call("POST /v1/tables", object{"opponents": []string{name}}).is(http.StatusBadRequest, want)
	}
}
