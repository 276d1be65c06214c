package server

import (
	"context"
	"net/http"
	"slices"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/price"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
)

func (s *Server) getReview(r *http.Request) (review any, _ error) {
	_, err := s.visit(r.Context(), r.PathValue("id"), func(t *table) (err error) {
		if t.state.Status() == env.Running {
			return refuse(http.StatusConflict, "the game is not over")
		}
		if t.review == nil {
			err = t.makeReview(r.Context())
		}
		review = t.review
		return err
	})
	return review, err
}

// makeReview prices the player's moves by the default agent, or by the strongest bot if that is no policy.
func (t *table) makeReview(ctx context.Context) (err error) {
	spec, adviser := t.game.Spec(), t.served.defaultAgent()
	ref := adviser.Ref
	if adviser.policy == nil {
		if ref, err = agents.OpenSealed(agents.StrongestBaseline(spec.ID), nil); err != nil {
			return err
		}
	}
	o := price.Options{Game: t.game, Seed: env.Derive(t.seed, reviewStream)}
	if o.Reference, err = ref.Entrant(t.game); err != nil {
		return err
	}
	game := price.Game{Number: 1, Deal: env.Derive(t.seed, dealStream), Actions: t.actions, Agents: slices.Repeat([]int{price.Skipped}, spec.Players)}
	game.Agents[t.seat] = 0
	review, err := o.Review(ctx, []string{record.Person}, []price.Game{game}, price.UsualWorlds)
	if err == nil {
		t.review = &review
	}
	return err
}
