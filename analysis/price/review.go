package price

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// Game is one that was played.
type Game struct {
	Number  int
	Deal    uint64
	Actions []env.Action
	Agents  []int // by seat, an index into the review's names; or Skipped
}

// Skipped stands for the agent of a seat that is not to be reviewed.
const Skipped = -1

// Review is what the moves of some games cost.
type Review struct {
	Reference string   `json:"reference"`
	Games     int      `json:"games"`
	Worlds    int      `json:"worlds"`
	Points    bool     `json:"points"`            // costs are rewards, and not shares of the win
	Missing   string   `json:"missing,omitempty"` // why there are no costs
	Agents    []Record `json:"agents"`
	Moves     []Move   `json:"moves"` // those that surely cost something, the worst first
}

// Record is how one agent played. Without prices, it has none of the costs.
type Record struct {
	Name      string  `json:"name"`
	Decisions int     `json:"decisions"`
	Agreement float64 `json:"agreement"` // the chance that the reference would have made one of its moves
	*Costs
}

// Costs sums up those of an agent's moves.
type Costs struct {
	MeanCost     float64    `json:"mean_cost"`
	CI95         [2]float64 `json:"ci95"`
	GameCost     float64    `json:"game_cost"` // of all its moves in a game
	GameCostCI95 [2]float64 `json:"game_cost_ci95"`
	Blunders     int        `json:"blunders"`
}

// Move is a mistake.
type Move struct {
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

// Review prices each move of the games in so many worlds.
func (o Options) Review(ctx context.Context, names []string, games []Game, worlds int) (r Review, err error) {
	r = Review{Reference: o.Reference.Name, Games: len(games), Worlds: worlds, Missing: Missing(o.Game), Agents: []Record{}, Moves: []Move{}}
	if r.Points, err = InPoints(o.Game); err != nil {
		return r, err
	}
	tasks, count, err := o.reviewTasks(games, worlds)
	if err != nil {
		return r, err
	}
	results, err := doAll[[]verdict](ctx, o, r.Points, tasks)
	if err != nil {
		return r, err
	}
	verdicts, accounts := slices.Concat(results...), make([]account, len(names))
	if len(verdicts) != count {
		return r, errors.New("a worker's review is not of the moves that it was sent")
	}
	for _, g := range games {
		err := walk(o.Game, g.Deal, g.Actions, func(i int, table env.State) error {
			if agent := g.Agents[table.Seat()]; agent != Skipped {
				v := verdicts[0]
				verdicts = verdicts[1:]
				if accounts[agent].add(v); v.Mistake != nil {
					return r.addMove(o.Game, table, g.Actions[i], v.Mistake, Move{Game: g.Number, Decision: i + 1, Agent: names[agent]})
				}
			}
			return nil
		})
		if err != nil {
			return r, err
		}
		for agent := range accounts {
			if slices.Contains(g.Agents, agent) {
				accounts[agent].endGame()
			}
		}
	}
	for agent, a := range accounts {
		if a.byGame.Samples > 0 {
			r.Agents = append(r.Agents, a.record(names[agent], r.Missing == ""))
		}
	}
	slices.SortStableFunc(r.Moves, func(a, b Move) int { return cmp.Compare(b.Cost, a.Cost) })
	return r, nil
}

// reviewTasks cuts even one game into enough tasks for some cores. It also returns the number of decisions.
func (o Options) reviewTasks(games []Game, worlds int) (tasks []reviewTask, count int, _ error) {
	const decisionsInATask = 8
	for _, g := range games {
		var decisions []int
		err := walk(o.Game, g.Deal, g.Actions, func(i int, table env.State) error {
			if g.Agents[table.Seat()] != Skipped {
				decisions = append(decisions, i)
			}
			return nil
		})
		if count += len(decisions); err != nil {
			return nil, 0, err
		}
		for some := range slices.Chunk(decisions, decisionsInATask) {
			tasks = append(tasks, reviewTask{g.Deal, g.Actions[:some[len(some)-1]+1], some, env.Derive(o.Seed, uint64(g.Number)), worlds})
		}
	}
	return tasks, count, nil
}

// addMove completes m, and lists it.
func (r *Review) addMove(g env.Game, table env.State, played env.Action, found *mistake, m Move) error {
	spec, v := g.Spec(), look(g, table)
	if !env.IsLegal(v, found.Best) {
		return errors.New("a worker's review names a move that is not legal")
	}
	m.Seat, m.Position = table.Seat(), v.String()
	m.Played, m.PlayedText = spec.ActionName(played), env.Describe(spec, v, played)
	m.Best, m.BestText = spec.ActionName(found.Best), env.Describe(spec, v, found.Best)
	m.Cost, m.CI95, m.Gain, m.GainCI95, m.Blunder = found.Cost.Mean, found.Cost.CI95(), found.Gain.Mean, found.Gain.CI95(), found.isBlunder()
	r.Moves = append(r.Moves, m)
	return nil
}

func (m *mistake) isBlunder() bool { return m != nil && m.Cost.CI95()[0] > blunderCost }

// account adds up an agent's verdicts. It takes their first looks, which no choice has biased.
type account struct {
	decisions, blunders int
	agreement           float64
	cost, moves         float64 // in the game at hand
	noise               float64 // the variance that the playouts give the sum of all costs
	byMove, byGame      ratio
}

func (a *account) add(v verdict) {
	a.decisions, a.agreement, a.cost, a.moves = a.decisions+1, a.agreement+v.Agreement, a.cost+v.Cost.Mean, a.moves+1
	if a.noise += v.Cost.Variance; v.Mistake.isBlunder() {
		a.blunders++
	}
}

func (a *account) endGame() {
	a.byMove.add(a.cost, a.moves)
	a.byGame.add(a.cost, 1)
	a.cost, a.moves = 0, 0
}

// record gives intervals for the agent's play at large. Of one game they are for that game alone.
func (a *account) record(name string, priced bool) Record {
	r := Record{Name: name, Decisions: a.decisions, Agreement: a.agreement / max(1, float64(a.decisions))}
	move, game := a.byMove.estimate(), a.byGame.estimate()
	if a.byGame.Samples == 1 {
		move.Variance, game.Variance = a.noise/max(1, a.byMove.CaseSquares), a.noise
	}
	if priced {
		r.Costs = &Costs{move.Mean, move.CI95(), game.Mean, game.CI95(), a.blunders}
	}
	return r
}
