package price

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
)

// Survey is how the actions fare when the reference plays itself.
type Survey struct {
	Games   int
	Actions []Action // those that were offered: by their worth, or else by how often they were taken
	Missing string   // why none has a worth
}

// Action is how one action fares.
type Action struct {
	Name    string `json:"name"`
	Offered int    `json:"offered"` // decisions at which it was legal
	Chosen  int    `json:"chosen"`
	// Worth is its price less the mean of the other legal actions', where it is offered.
	// It is nil without prices, or if too few games have offered the action.
	Worth *float64    `json:"worth"`
	CI95  *[2]float64 `json:"ci95"`
}

// Survey plays so many games, and branches from their real tables. For 0 it chooses the number:
// the shorter a game is, the less it tells and the less it costs, so the more are played.
func (o Options) Survey(ctx context.Context, games int) (Survey, error) {
	s, decisions, err := o.prepare(ctx)
	if err != nil {
		return Survey{}, err
	}
	decisions = max(1, decisions)
	const usualMoves, mostUsual = 800_000, 40_000
	leastUsual := 2000
	if !env.Has(o.Game, env.InProcess) { // each trial replays its game there, a hundred times as slowly
		leastUsual = 100
	}
	usual := 1000 * int(usualMoves/(decisions*decisions)/1000)
	survey := Survey{Games: cmp.Or(games, min(max(leastUsual, usual), mostUsual))}
	if !env.Has(o.Game, env.Repeats) {
		survey.Missing = fmt.Sprintf("Actions have no worth: the host of %s does not repeat a game from its seed, "+
			"so no other move can be tried.", o.Game.Spec().ID)
	}

	const decisionsInATask, leastInATask = 1000, 16
	inATask := max(leastInATask, int(decisionsInATask/decisions))
	var tasks []surveyTask
	for first := 0; first < survey.Games; first += inATask {
		tasks = append(tasks, surveyTask{env.Derive(o.Seed, uint64(first)), min(inATask, survey.Games-first)})
	}
	parts, err := doAll[tallies](ctx, o, s, tasks)
	if err != nil {
		return Survey{}, err
	}
	all := tallies{}
	for _, part := range parts {
		for name, t := range part {
			all.add(name, t)
		}
	}
	survey.Actions = all.actions(s.unit)
	const mostListed = 500 // moves that carry figures of the position may all differ
	if o.Game.Spec().SendsJSON() && len(survey.Actions) > mostListed {
		survey.Actions = slices.DeleteFunc(survey.Actions, func(a Action) bool { return a.Worth == nil })
	}
	return survey, nil
}

// tallies has an entry for each action that was offered, by its name.
type tallies map[string]tally

type tally struct {
	Offered, Chosen int
	Worth           Ratio // with a sample for each game, since its decisions are alike
}

func (s tallies) add(name string, t tally) {
	sum := s[name]
	sum.Offered += t.Offered
	sum.Chosen += t.Chosen
	sum.Worth.merge(t.Worth)
	s[name] = sum
}

func (s tallies) actions(unit Unit) []Action {
	const fewestGames = 30
	actions := []Action{}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		t := s[name]
		action := Action{Name: name, Offered: t.Offered, Chosen: t.Chosen}
		if t.Worth.Samples >= fewestGames {
			casesInAGame := t.Worth.Cases / t.Worth.Samples
			worth := t.Worth.Estimate(unit.Scale * casesInAGame)
			action.Worth, action.CI95 = &worth.Mean, new(worth.CI95())
		}
		actions = append(actions, action)
	}
	worth := func(a Action) float64 { return *cmp.Or(a.Worth, new(math.Inf(-1))) }
	slices.SortStableFunc(actions, func(a, b Action) int {
		return cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(b.Chosen*a.Offered, a.Chosen*b.Offered))
	})
	return actions
}

// mostInATask is the most games that a worker takes in one task.
const mostInATask = 1024

// surveyTask plays some games, and prices the actions at their decisions.
type surveyTask struct {
	Seed  uint64 `json:"seed,string"`
	Games int    `json:"games"`
}

func (surveyTask) kind() string { return "survey" }

func (t surveyTask) do(ctx context.Context, p *pricer) (tallies, error) {
	if t.Games < 1 || t.Games > mostInATask {
		return nil, fmt.Errorf("a survey's job has 1 to %d games, not %d", mostInATask, t.Games)
	}
	driver, reference := p.driver(p.game, nn.Rows)
	play := selfPlay{surveyTask: t, reference: reference, at: make([]*playedGame, nn.Rows)}
	if err := driver.Run(ctx, &play); err != nil {
		return nil, err
	}
	found := tallies{}
	var all []trial
	for _, g := range play.games {
		g.countActions(found)
		all = g.appendTrials(all)
	}
	if !env.Has(p.game, env.Repeats) {
		return found, nil
	}
	prices, err := p.newTrials(p.game).play(ctx, all)
	if err != nil {
		return nil, err
	}
	for _, g := range play.games {
		prices = g.addWorths(found, prices)
	}
	return found, nil
}

// selfPlay is a script in which the reference plays a task's games.
type selfPlay struct {
	surveyTask
	reference *env.Player
	games     []*playedGame
	at        []*playedGame // by place
}

// The streams of chance in a game of a survey.
const (
	dealStream = iota
	agentStream
	pickStream
	trialStream
)

func (s *selfPlay) Deal(t *env.Table) error {
	if len(s.games) == s.Games {
		return nil
	}
	g := &playedGame{seed: env.Derive(s.Seed, uint64(len(s.games)))}
	s.games = append(s.games, g)
	s.at[t.Place] = g
	t.Chance.Seed(env.Derive(g.seed, agentStream))
	t.Reset(env.Derive(g.seed, dealStream))
	return nil
}

func (s *selfPlay) Decide(ctx context.Context, t *env.Table) error {
	offer := offer{legal: env.AppendLegal(nil, t.View)}
	for _, a := range offer.legal {
		offer.names = append(offer.names, nameOf(t, a))
	}
	g := s.at[t.Place]
	g.offers = append(g.offers, offer)
	return t.Ask(ctx, s.reference)
}

func (s *selfPlay) End(t *env.Table) error {
	s.at[t.Place].moves = slices.Clone(t.Moves)
	return nil
}

// playedGame is a game of a survey.
type playedGame struct {
	seed     uint64
	moves    []env.Action
	offers   []offer // before each move
	branches []branch
}

// offer is the legal actions of a decision.
type offer struct {
	legal []env.Action
	names []string
}

func (o offer) name(a env.Action) string {
	i, _ := slices.BinarySearch(o.legal, a)
	return o.names[i]
}

// branch is a decision at which actions are tried.
type branch struct {
	names  []string // of those actions
	weight float64  // how many offers each of them stands for
}

func (g *playedGame) countActions(dst tallies) {
	for i, offer := range g.offers {
		for _, name := range offer.names {
			dst.add(name, tally{Offered: 1})
		}
		dst.add(offer.name(g.moves[i]), tally{Chosen: 1})
	}
}

// appendTrials chooses the branches, and appends a trial for each of their actions: many decisions tell
// more than many playouts of one. A long game gives only some, which then count for the rest.
func (g *playedGame) appendTrials(dst []trial) []trial {
	const mostDecisions = 48
	var chance env.Rand
	chance.Seed(env.Derive(g.seed, pickStream))
	decisions := rand.New(&chance).Perm(len(g.moves))
	weight := max(1, float64(len(decisions))/mostDecisions)
	for _, i := range decisions[:min(len(decisions), mostDecisions)] {
		offer := g.offers[i]
		tried := someOf(slices.Clone(offer.legal), chance.Uint64())
		table := realTable(env.Derive(g.seed, dealStream), g.moves[:i])
		b := branch{weight: weight * float64(len(offer.legal)) / float64(len(tried))}
		for _, a := range tried {
			dst = append(dst, trial{table, a, env.Derive(g.seed, trialStream, uint64(i))})
			b.names = append(b.names, offer.name(a))
		}
		g.branches = append(g.branches, b)
	}
	return dst
}

// addWorths takes the prices of the game's trials from the front of a list, and returns the rest.
func (g *playedGame) addWorths(dst tallies, prices []float64) []float64 {
	totals, cases := map[string]float64{}, map[string]float64{}
	for _, b := range g.branches {
		n := len(b.names)
		sum := floats.Sum(prices[:n])
		for i, name := range b.names {
			others := (sum - prices[i]) / float64(max(1, n-1))
			totals[name] += b.weight * (prices[i] - others)
			cases[name] += b.weight
		}
		prices = prices[n:]
	}
	for name, total := range totals {
		var t tally
		t.Worth.Add(total, cases[name])
		dst.add(name, t)
	}
	return prices
}
