package server

import (
	"context"
	"net/http"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/analysis/review"
	"github.com/trashgym/trashgym/env"
)

func (s *Server) getReview(r *http.Request) (report any, _ error) {
	_, err := s.visit(r.Context(), r.PathValue("id"), func(t *table) (err error) {
		if t.state.Status() == env.Running {
			return refuse(http.StatusConflict, "the game is not over")
		}
		if t.review == nil {
			err = t.makeReview(r.Context(), s.cache)
		}
		report = t.review
		return err
	})
	return report, err
}

// makeReview prices the player's moves by the default agent, or by the strongest bot if that is no policy.
func (t *table) makeReview(ctx context.Context, cache string) (err error) {
	spec, adviser := t.game.Spec(), t.served.defaultAgent()
	reference := adviser.Ref
	if adviser.policy == nil {
		if reference, err = agents.OpenSealed(agents.StrongestBaseline(spec.ID), nil); err != nil {
			return err
		}
	}
	game := record.Game{
		Number: 1, Table: t.game, Deal: env.Derive(t.seed, dealStream), Actions: t.actions,
		Agents: make([]string, spec.Players), Selected: make([]bool, spec.Players),
	}
	game.Agents[t.seat], game.Selected[t.seat] = record.Person, true
	options := review.Options{Seed: env.Derive(t.seed, reviewStream), Cache: cache}
	report, err := review.Games(ctx, []record.Game{game}, reference, options)
	if err == nil {
		t.review = &report
	}
	return err
}
