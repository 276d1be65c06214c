// Package review shows where games were won and lost: what each agent's moves cost beside those of a
// reference agent, and which of them were mistakes. docs/review.md gives the method.
package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/analysis/internal/price"
	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
)

// The worlds that a move is tried in, and the most that a review may ask for.
const (
	UsualWorlds = 200
	MaxWorlds   = price.MaxWorlds
)

// Options says how closely to look, and where. Only the worlds and the seed change the result.
type Options struct {
	Worlds  int // for the first look at a move; 0 is UsualWorlds
	Seed    uint64
	Threads int // 0 is one for each core
	// Cache, if set, is a folder that keeps what is learned of the reference's play in an [env.Dealer].
	// That takes some seconds, for each set of rules. The folder can be thrown away at any time.
	Cache  string
	Remote remote.Runner // if set, workers with [Handlers] play the moves out

	Learning func(done, total int) // if set, it hears how far that learning is
	Progress func(done, total int) // if set, it hears how far the playouts are, under each set of rules in turn
}

// Report is what the moves of some games cost.
type Report struct {
	Reference string    `json:"reference"`
	Games     int       `json:"games"`
	Worlds    int       `json:"worlds"`
	Points    bool      `json:"points"`            // costs are rewards, and not shares of the win
	Missing   string    `json:"missing,omitempty"` // why single moves have no verdicts, and so none is a mistake
	Agents    []Agent   `json:"agents"`
	Moves     []Mistake `json:"moves"` // the worst first

	Decisions []Decision `json:"-"` // all that were reviewed; those of a game are in order
}

// Agent is how one agent played. Its costs are those of its play at large, from the real tables.
// Of a single game with verdicts, they are for that game, from the verdicts.
type Agent struct {
	Name         string     `json:"name"`
	Decisions    int        `json:"decisions"`
	Agreement    float64    `json:"agreement"` // the chance that the reference would have made one of its moves
	MeanCost     float64    `json:"mean_cost"`
	CI95         [2]float64 `json:"ci95"`
	GameCost     float64    `json:"game_cost"` // of all its moves for one side of a game
	GameCostCI95 [2]float64 `json:"game_cost_ci95"`
	Blunders     int        `json:"blunders"`
}

// Mistake is a move that surely cost something, by what its mover could know.
type Mistake struct {
	Game       int        `json:"game"`
	Decision   int        `json:"decision"` // of the game's, from 1
	Seat       int        `json:"seat"`
	Agent      string     `json:"agent"`
	Position   string     `json:"position"` // the seat's view, as text
	Played     string     `json:"played"`   // the action's name
	PlayedText string     `json:"played_text"`
	Best       string     `json:"best"`
	BestText   string     `json:"best_text"`
	Cost       float64    `json:"cost"`
	CI95       [2]float64 `json:"ci95"`
	Gain       float64    `json:"gain"` // of the best move over the one played
	GainCI95   [2]float64 `json:"gain_ci95"`
	Blunder    bool       `json:"blunder"`
}

// Handlers returns a worker's side of [Options.Remote]. It also serves that of package balance.
func Handlers() remote.Handlers { return price.Handlers() }

// Games reviews the moves of the games' selected seats, beside the play of the reference.
// It needs of each game the number, the table, the deal, the actions, the agents and the selection.
func Games(ctx context.Context, games []record.Game, reference *agents.Ref, o Options) (Report, error) {
	o.Worlds = cmp.Or(o.Worlds, UsualWorlds)
	if err := check(games, o); err != nil {
		return Report{}, err
	}
	r := Report{Reference: reference.Name(), Games: len(games), Worlds: o.Worlds, Moves: []Mistake{}}
	var all accounts
	for i, group := range byRules(games) {
		prices, err := o.price(ctx, group, reference)
		if err != nil {
			return Report{}, err
		}
		if i > 0 && prices.Points != r.Points {
			return Report{}, input.Errorf("of games %d and %d, only one pays in points; review them apart",
				games[0].Number, group[0].Number)
		}
		r.Points = prices.Points
		r.Missing = cmp.Or(r.Missing, prices.Missing)
		for j, g := range group {
			all.add(g, prices.Games[j], prices.Scale)
			r.Moves = appendMistakes(r.Moves, g, prices.Games[j])
			for _, move := range prices.Games[j] {
				r.Decisions = append(r.Decisions, decisionOf(g, move))
			}
		}
	}
	r.Agents = all.agents()
	slices.SortStableFunc(r.Moves, func(a, b Mistake) int { return cmp.Compare(b.Cost, a.Cost) })
	return r, nil
}

func check(games []record.Game, o Options) error {
	if o.Worlds < 1 || o.Worlds > MaxWorlds {
		return input.Errorf("a move is tried in 1 to %d worlds, not %d", MaxWorlds, o.Worlds)
	}
	if len(games) == 0 {
		return input.Errorf("there are no games to review")
	}
	for _, g := range games {
		if g.Table == nil || len(g.Agents) != g.Table.Spec().Players || len(g.Selected) != len(g.Agents) {
			return input.Errorf("game %d needs a Table, and for each of its seats an entry in Agents and Selected", g.Number)
		}
	}
	return nil
}

// byRules groups the games that have the same rules, in order.
func byRules(games []record.Game) [][]record.Game {
	var groups [][]record.Game
	places := map[string]int{}
	for _, g := range games {
		spec := g.Table.Spec()
		key := spec.ID + " " + spec.Rules.String()
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], g)
	}
	return groups
}

// price prices the moves of games that have the same rules.
func (o Options) price(ctx context.Context, games []record.Game, reference *agents.Ref) (price.Prices, error) {
	entrant, err := reference.Entrant(games[0].Table)
	if err != nil {
		return price.Prices{}, err
	}
	played := make([]price.Game, len(games))
	for i, g := range games {
		played[i] = price.Game{Number: g.Number, Deal: g.Deal, Actions: g.Actions, Seats: g.Selected}
	}
	pricing := price.Options{
		Game: games[0].Table, Reference: entrant, Seed: o.Seed, Threads: o.Threads, Remote: o.Remote,
		Progress: o.Progress, Cache: o.Cache, Learning: o.Learning,
	}
	return pricing.Moves(ctx, played, o.Worlds)
}

func appendMistakes(dst []Mistake, g record.Game, moves []price.Move) []Mistake {
	for _, move := range moves {
		if move.Verdict == nil || move.Verdict.Mistake == nil {
			continue
		}
		m := move.Verdict.Mistake
		dst = append(dst, Mistake{
			Game: g.Number, Decision: move.Decision + 1, Seat: move.Seat, Agent: g.Agents[move.Seat], Position: m.Position,
			Played: m.Played.Name, PlayedText: m.Played.Text, Best: m.Best.Name, BestText: m.Best.Text,
			Cost: m.Cost.Mean, CI95: m.Cost.CI95(), Gain: m.Gain.Mean, GainCI95: m.Gain.CI95(), Blunder: m.Blunder,
		})
	}
	return dst
}
