package server

import (
	"encoding/json"
	"net/http"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/internal/input"
)

type actRequest struct {
	Game  string          `json:"game"`
	Agent string          `json:"agent"`
	View  json.RawMessage `json:"view"`
	Rules ruleValues      `json:"rules"` // a view holds its own, but an agent that deals tables needs a Game
	Seed  typedValue      `json:"seed"`
}

func (s *Server) act(r *http.Request, req actRequest) (answer, error) {
	served, err := s.games.find(req.Game)
	if err != nil {
		return answer{}, err
	}
	agent, err := served.agent(req.Agent)
	if err != nil {
		return answer{}, err
	}
	q := question{seed: s.seed(), explain: true}
	if req.Seed != "" {
		if q.seed, err = input.Seed(string(req.Seed)); err != nil {
			return answer{}, input.Errorf("seed: %w", err)
		}
	}
	if q.game, err = served.under(req.Rules); err != nil {
		return answer{}, err
	}
	if req.View == nil {
		return answer{}, input.Errorf("view is missing; it must be what one seat sees of %s", served.ID)
	}
	if q.view, err = viewjson.Decode(q.game, req.View); err != nil {
		return answer{}, err
	}
	if len(env.AppendLegal(nil, q.view)) == 0 {
		return answer{}, input.Errorf("view: decision: the seat has no move to make")
	}
	choice, err := agent.ask(r.Context(), q)
	if dealer, ok := q.game.(env.Dealer); ok && err != nil && !agent.RunsCommand() {
		if unfit := dealer.Deal(dealer.NewState(), q.view, 0); unfit != nil {
			return answer{}, input.Errorf("rules: agent %s needs those of the view: %w", input.Quote(agent.Name()), unfit)
		}
	}
	return choice, err
}
