package server

import (
	"context"
	"math"
	"net/http"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

func (s *Server) openTable(r *http.Request, req tableRequest) (sight, error) {
	t, err := s.deal(req)
	if err != nil {
		return sight{}, err
	}
	id, err := s.tables.add(t)
	if err != nil {
		return sight{}, err
	}
	seen, err := s.visit(r.Context(), id, nil)
	if err != nil {
		s.tables.remove(id) // nobody will learn its ID
	}
	return seen, err
}

// visit brings a table to the player's turn, calls do if there is one, and lets the agents reply.
// After a request that was cut short, the next goes on from where that stopped.
func (s *Server) visit(ctx context.Context, id string, do func(*table) error) (sight, error) {
	t, err := s.tables.get(id)
	if err != nil {
		return sight{}, err
	}
	if err := t.busy.acquire(ctx); err != nil {
		return sight{}, err
	}
	defer t.busy.release()
	if err = t.advance(ctx); err == nil && do != nil {
		if err = do(t); err == nil {
			err = t.advance(ctx)
		}
	}
	if err != nil {
		return sight{}, err
	}
	if t.state.Status() != env.Running {
		s.tables.finish(id)
		s.record(t)
	}
	return t.sight(id)
}

func (s *Server) getTable(r *http.Request) (any, error) {
	var earlier []env.Event
	seen, err := s.visit(r.Context(), r.PathValue("id"), func(t *table) error {
		earlier = t.history.earlier()
		return nil
	})
	seen.EarlierEvents = earlier
	return seen, err
}

const maxRequestID = 64

type moveRequest struct {
	Action *env.Action `json:"action"`
	// MovesMade, if given, must be the table's, so that a move for an older position is refused.
	MovesMade *int `json:"moves_made"`
	// RequestID marks a request that may be sent again. A repeat gets the table, and moves nothing.
	RequestID string `json:"request_id"`
}

func (s *Server) makeMove(r *http.Request, req moveRequest) (sight, error) {
	if req.Action == nil {
		return sight{}, input.Errorf("action is missing; it must be the number of one of the table's moves")
	}
	if len(req.RequestID) > maxRequestID {
		return sight{}, input.Errorf("request_id has %d bytes; the limit is %d", len(req.RequestID), maxRequestID)
	}
	return s.visit(r.Context(), r.PathValue("id"), func(t *table) error {
		if req.RequestID != "" && req.RequestID == t.lastRequest {
			return nil
		}
		view, err := t.decision(req.MovesMade)
		if err != nil {
			return err
		}
		if !env.IsLegal(view, *req.Action) {
			return input.Errorf("action %d is not legal now; it must be one of the table's moves", *req.Action)
		}
		t.moves++
		t.lastRequest = req.RequestID
		return t.step(*req.Action)
	})
}

func (s *Server) getHint(r *http.Request) (any, error) {
	var movesMade *int
	if query := r.URL.Query(); query.Has("moves_made") {
		n, err := input.Int(query.Get("moves_made"), 0, math.MaxInt32)
		if err != nil {
			return nil, input.Errorf("moves_made: %w", err)
		}
		movesMade = &n
	}
	var hint answer
	_, err := s.visit(r.Context(), r.PathValue("id"), func(t *table) error {
		view, err := t.decision(movesMade)
		if err != nil {
			return err
		}
		if hint, err = t.hint(r.Context(), view); err != nil {
			return err
		}
		t.hints[t.moves] = hint.Action
		return nil
	})
	return hint, err
}

func (s *Server) closeTable(r *http.Request) (any, error) {
	s.tables.remove(r.PathValue("id"))
	return struct{}{}, nil
}
