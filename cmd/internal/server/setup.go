package server

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// The rule max_turns is bounded at a table, and with it the work that one move can lead to.
const (
	turnsRule = "max_turns"
	maxTurns  = 10_000
)

// tableRequest is what a player chose, and no more.
type tableRequest struct {
	Game      string     `json:"game"`
	Rules     ruleValues `json:"rules,omitempty"`
	Opponents []string   `json:"opponents,omitempty"`
	Partner   string     `json:"partner,omitempty"`
	Seat      *int       `json:"seat,omitempty"`
}

// setup is what a request comes to, once the defaults are filled in.
type setup struct {
	request   tableRequest
	served    *servedGame
	game      env.Game
	opponents []*servedAgent // one or more
	partner   *servedAgent   // in the other seats of the player's team
	warnings  []string       // of policies that are new to these rules, or not fully trained
}

func (c catalog) resolve(req tableRequest) (s setup, err error) {
	if s.served, err = c.find(req.Game); err != nil {
		return s, err
	}
	s.request, s.request.Game = req, s.served.ID
	if s.game, err = s.served.under(req.Rules); err != nil {
		return s, err
	}
	if turns, limit := turnsOf(s.game), s.served.turnLimit(); turns > limit {
		return s, input.Errorf("rule %s is %d; the limit at a served table is %d", turnsRule, turns, limit)
	}
	s.opponents = make([]*servedAgent, max(1, len(req.Opponents)))
	s.opponents[0] = s.served.defaultAgent()
	for i, name := range req.Opponents {
		if s.opponents[i], err = s.served.agent(name); err != nil {
			return s, input.Errorf("opponents[%d]: %w", i, err)
		}
	}
	if s.partner = s.opponents[0]; req.Partner != "" {
		if s.partner, err = s.served.agent(req.Partner); err != nil {
			return s, input.Errorf("partner: %w", err)
		}
	}
	for _, a := range append(slices.Clip(s.opponents), s.partner) {
		if warning := a.Warning(s.game); warning != "" && !slices.Contains(s.warnings, warning) {
			s.warnings = append(s.warnings, warning)
		}
	}
	return s, nil
}

func turnsOf(g env.Game) int {
	turns, _ := strconv.Atoi(g.Spec().Rules[turnsRule]) // a game need not have the rule
	return turns
}

// turnLimit is the highest max_turns that a request may set. The server's own rules are never refused.
func (g *servedGame) turnLimit() int { return max(maxTurns, turnsOf(g.game)) }

// tableOptions lists the game's options, with the values that a table takes.
func (g *servedGame) tableOptions() []env.Option {
	options := g.Options()
	for i, o := range options {
		var low, high int
		if _, err := fmt.Sscanf(o.Values, "%d to %d", &low, &high); err == nil && o.Name == turnsRule {
			options[i].Values = fmt.Sprintf("%d to %d", low, min(high, g.turnLimit()))
		}
	}
	return options
}

// preview is what a table would be like, were it dealt.
type preview struct {
	Players   int           `json:"players"`
	Teams     []int         `json:"teams,omitempty"`
	Rules     env.Rules     `json:"rules"`
	Warnings  []string      `json:"warnings,omitempty"`
	HowToPlay []env.Section `json:"how_to_play,omitempty"`
}

func (s *Server) previewTable(_ *http.Request, req tableRequest) (preview, error) {
	resolved, err := s.games.resolve(req)
	if err != nil {
		return preview{}, err
	}
	spec := resolved.game.Spec()
	p := preview{Players: spec.Players, Teams: spec.Teams, Rules: spec.Rules, Warnings: resolved.warnings}
	if explainer, ok := resolved.game.(env.Explainer); ok {
		p.HowToPlay = explainer.HowToPlay()
	}
	return p, nil
}

func (s *Server) deal(req tableRequest) (*table, error) {
	resolved, err := s.games.resolve(req)
	if err != nil {
		return nil, err
	}
	spec := resolved.game.Spec()
	players, sides, seed := spec.Players, spec.Sides(), s.seed()
	seat := int(env.Derive(seed, seatStream) % uint64(players))
	if req.Seat != nil {
		if seat = *req.Seat; seat < 0 || seat >= players {
			return nil, input.Errorf("seat is %d; it must be from 0 to %d", seat, players-1)
		}
	}
	switch {
	case req.Partner != "" && sides == players:
		return nil, input.Errorf("partner needs a game with teams, and in %s for %d players every seat is alone", spec.ID, players)
	case len(req.Opponents) > 0 && sides == 1:
		return nil, input.Errorf("%s has one side, so leave out opponents; partner has any other seats", spec.ID)
	case len(req.Opponents) >= sides && sides < players:
		return nil, input.Errorf("opponents has %d names, which is too many for %d teams; each plays a whole team, and partner names your own", len(req.Opponents), sides)
	case len(req.Opponents) >= sides:
		return nil, input.Errorf("opponents has %d names, which is too many for %d players; set rules.players", len(req.Opponents), players)
	}
	return newTable(resolved, seed, seat), nil
}
