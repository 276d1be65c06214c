package server

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/price"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
)

// record keeps a game that is over, if the server was asked to. A failure does not cost the player the result.
func (s *Server) record(t *table) {
	if s.records == "" || t.recorded {
		return
	}
	t.recorded = true
	sitting := record.Sitting{Spec: t.game.Spec(), Seed: t.seed, Deal: env.Derive(t.seed, dealStream), Actions: t.actions}
	for _, a := range t.seats {
		name := record.Person
		if a != nil {
			name = a.Name()
		}
		sitting.Names = append(sitting.Names, name)
	}
	// Not the table's ID, which is the right to play at it.
	name := fmt.Sprintf("%s-%s-%.8s.jsonl", sitting.Spec.ID, time.Now().UTC().Format("20060102-150405"), rand.Text())
	if err := atomicfile.Create(filepath.Join(s.records, name), func(w io.Writer) error { return sitting.Write(w, t.state) }); err != nil {
		s.log.Error("a game could not be recorded", "error", err)
	}
}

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
