package server

import (
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/analysis/review"
	"github.com/trashgym/trashgym/env"
)

const (
	reviewWait     = 500 * time.Millisecond // before a request is told how far the review is
	reviewPatience = 30 * time.Second       // after which a review that nobody asks for is given up

	maxReviews = 4 // that are made at once, each on all cores; others wait their turn
)

// reviewJob makes a table's review. That may take longer than a request may, so it goes on between them.
type reviewJob struct {
	progress atomic.Pointer[progress]
	giveUp   *time.Timer

	done   chan struct{} // the fields below are set before it is closed
	report review.Report
	err    error
}

// progress is how far a review is.
type progress struct {
	Stage string  `json:"stage"`
	Done  float64 `json:"done"` // of that stage, from 0 to 1
}

// A pass is one pricing of all the player's moves.
type pass struct {
	stage  string
	worlds int
	stream uint64
}

var (
	firstPass = pass{"pricing", review.UsualWorlds, reviewStream}
	// Many small losses can add up to a lost game, and yet be lost in the noise of the first pass.
	closerPass = pass{"checking", 4 * review.UsualWorlds, closerReviewStream}
)

// worldsFor gives each of a few moves, as in a hand of poker, more worlds for the same work.
func (p pass) worldsFor(moves int) int {
	const usualMoves, fewestMoves = 30, 3
	return p.worlds * max(1, usualMoves/max(moves, fewestMoves))
}

func (s *Server) getReview(r *http.Request) (any, error) {
	_, job, err := s.reviewOf(r, firstPass)
	if err != nil {
		return nil, err
	}
	for !job.wait() {
		if err := r.Context().Err(); err != nil {
			return nil, err
		}
	}
	return job.report, job.err
}

func (s *Server) getWalk(r *http.Request) (any, error) { return s.walkBy(r, firstPass) }

// walkBy returns the table's walk, or else how far its prices are.
func (s *Server) walkBy(r *http.Request, p pass) (any, error) {
	t, job, err := s.reviewOf(r, p)
	switch {
	case err != nil:
		return nil, err
	case !job.wait():
		return map[string]*progress{"progress": job.progress.Load()}, nil
	case job.err != nil:
		return nil, job.err
	case p == firstPass && isInDoubt(job.report):
		return s.walkBy(r, closerPass)
	}
	return t.walk(job.report)
}

// isInDoubt reports whether the player may have lost nothing, or else much of a win.
func isInDoubt(report review.Report) bool {
	const much = 0.2
	total := totalCost(report)
	return !report.Points && total != nil && total.CI95[0] <= 0 && total.CI95[1] > much
}

// reviewOf returns the request's table, whose game is over and so changes no more, and a pass of its review.
// It starts that, unless it is made or under way.
func (s *Server) reviewOf(r *http.Request, p pass) (finished *table, job *reviewJob, _ error) {
	_, err := s.visit(r.Context(), r.PathValue("id"), func(t *table) error {
		if t.state.Status() == env.Running {
			return refuse(http.StatusConflict, "the game is not over")
		}
		if t.reviews[p] == nil || t.reviews[p].hasFailed() {
			t.reviews[p] = s.startReview(t, p)
		}
		finished, job = t, t.reviews[p]
		return nil
	})
	return finished, job, err
}

func (s *Server) startReview(t *table, p pass) *reviewJob {
	ctx, cancel := context.WithCancel(context.Background())
	job := &reviewJob{giveUp: time.AfterFunc(reviewPatience, cancel), done: make(chan struct{})}
	job.progress.Store(&progress{Stage: p.stage})
	options := review.Options{
		Worlds: p.worldsFor(t.moves), Seed: env.Derive(t.seed, p.stream), Cache: s.cache,
		Learning: job.tracker("learning"), Progress: job.tracker(p.stage),
	}
	go func() {
		defer close(job.done)
		defer func() { // as the HTTP server would, had a user's game panicked in a request
			if cause := recover(); cause != nil {
				job.err = fmt.Errorf("a review panicked: %v\n%s", cause, debug.Stack())
			}
		}()
		if job.err = s.reviewers.acquire(ctx); job.err != nil {
			return
		}
		defer s.reviewers.release()
		job.report, job.err = t.priceMoves(ctx, options)
	}()
	return job
}

func (j *reviewJob) tracker(stage string) func(done, total int) {
	return func(done, total int) { j.progress.Store(&progress{stage, min(1, float64(done)/float64(total))}) }
}

// wait keeps the job alive, and reports whether it ends within a moment.
func (j *reviewJob) wait() bool {
	j.giveUp.Reset(reviewPatience)
	select {
	case <-j.done:
		return true
	case <-time.After(reviewWait):
		return false
	}
}

func (j *reviewJob) hasFailed() bool {
	select {
	case <-j.done:
		return j.err != nil
	default:
		return false
	}
}

// priceMoves reviews the player's moves by the default agent, or by the strongest bot if that is no policy.
func (t *table) priceMoves(ctx context.Context, options review.Options) (_ review.Report, err error) {
	spec, adviser := t.game.Spec(), t.served.defaultAgent()
	reference := adviser.Ref
	if adviser.policy == nil {
		if reference, err = agents.OpenSealed(agents.StrongestBaseline(spec.ID), nil); err != nil {
			return review.Report{}, err
		}
	}
	game := record.Game{
		Number: 1, Table: t.game, Deal: env.Derive(t.seed, dealStream), Actions: t.actions,
		Agents: make([]string, spec.Players), Selected: make([]bool, spec.Players),
	}
	game.Agents[t.seat], game.Selected[t.seat] = record.Person, true
	return review.Games(ctx, []record.Game{game}, reference, options)
}
