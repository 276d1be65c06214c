package server

import (
	"context"
	"net/http"
	"strconv"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// maxTurns bounds the rule max_turns, and with it the events that one move can lead to.
const maxTurns = 10_000

type tableRequest struct {
	Game      string     `json:"game"`
	Rules     ruleValues `json:"rules"`
	Opponents []string   `json:"opponents"`
	Seat      *int       `json:"seat"`
}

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

func (s *Server) deal(req tableRequest) (*table, error) {
	served, err := s.games.find(req.Game)
	if err != nil {
		return nil, err
	}
	game, err := served.under(req.Rules)
	if err != nil {
		return nil, err
	}
	spec, seed := game.Spec(), s.seed()
	if turns, _ := strconv.Atoi(spec.Rules["max_turns"]); turns > maxTurns {
		return nil, input.Errorf("rule max_turns is %d; the limit at a served table is %d", turns, maxTurns)
	}
	seat := int(env.Derive(seed, seatStream) % uint64(spec.Players))
	if req.Seat != nil {
		if seat = *req.Seat; seat < 0 || seat >= spec.Players {
			return nil, input.Errorf("seat is %d; it must be from 0 to %d", seat, spec.Players-1)
		}
	}
	if len(req.Opponents) >= spec.Players {
		return nil, input.Errorf("opponents has %d names, which is too many for %d players; set rules.players", len(req.Opponents), spec.Players)
	}
	opponents := make([]*servedAgent, max(1, len(req.Opponents)))
	opponents[0] = served.defaultAgent()
	for i, name := range req.Opponents {
		if opponents[i], err = served.agent(name); err != nil {
			return nil, input.Errorf("opponents[%d]: %w", i, err)
		}
	}
	return newTable(served, game, seed, seat, opponents), nil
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
	}
	return t.sight(id), nil
}

func (s *Server) getTable(r *http.Request) (any, error) {
	return s.visit(r.Context(), r.PathValue("id"), nil)
}

type moveRequest struct {
	Action *env.Action `json:"action"`
	// MovesMade, if given, must be the table's, so that a request sent twice moves once.
	MovesMade *int `json:"moves_made"`
}

func (s *Server) makeMove(r *http.Request, req moveRequest) (sight, error) {
	if req.Action == nil {
		return sight{}, input.Errorf("action is missing; it must be the number of one of the table's moves")
	}
	return s.visit(r.Context(), r.PathValue("id"), func(t *table) error {
		if req.MovesMade != nil && *req.MovesMade != t.moves {
			return refuse(http.StatusConflict, "moves_made is %d, but the table is at %d", *req.MovesMade, t.moves)
		}
		view, err := t.decision()
		if err != nil {
			return err
		}
		if !view.Legal().Has(*req.Action) {
			return input.Errorf("action %d is not legal now; it must be one of the table's moves", *req.Action)
		}
		t.moves++
		return t.step(*req.Action)
	})
}

func (s *Server) getHint(r *http.Request) (any, error) {
	var hint answer
	_, err := s.visit(r.Context(), r.PathValue("id"), func(t *table) error {
		view, err := t.decision()
		if err == nil {
			seed := env.Derive(t.seed, hintStream, uint64(t.moves))
			hint, err = t.served.defaultAgent().ask(r.Context(), question{game: t.game, view: view, seed: seed, explain: true})
		}
		return err
	})
	return hint, err
}

func (s *Server) closeTable(r *http.Request) (any, error) {
	s.tables.remove(r.PathValue("id"))
	return struct{}{}, nil
}
