package price

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/trashgym/trashgym/analysis/internal/belief"
	"github.com/trashgym/trashgym/env"
)

// MaxWorlds is the most worlds that a move may be tried in.
const MaxWorlds = 100_000

// Game is one that was played.
type Game struct {
	Number  int          `json:"number"`
	Deal    uint64       `json:"deal,string"`
	Actions []env.Action `json:"actions"`
	Seats   []bool       `json:"seats"` // whether each one's moves are priced
}

// Move is what the playouts say of a move, beside the reference's own.
type Move struct {
	Decision  int     `json:"decision"` // an index into the game's actions
	Seat      int     `json:"seat"`
	Agreement float64 `json:"agreement"` // the chance that the reference makes it too
	// Favourite is the move that the reference makes most often, if it clearly prefers that to the one played.
	// Otherwise it is the one played.
	Favourite env.Action `json:"favourite"`
	// RealCost is its cost at the real table. That is mostly luck, but its mean over many games is the true one.
	RealCost float64  `json:"real_cost"`
	Verdict  *Verdict `json:"verdict,omitempty"`
}

// Prices is what [Options.Moves] finds.
type Prices struct {
	Unit
	Games   [][]Move // the moves of each, in order
	Missing string   // why they have no verdicts
}

// Moves prices the moves of some games: at the real table, and in so many worlds if the game has any to be trusted.
func (o Options) Moves(ctx context.Context, games []Game, worlds int) (Prices, error) {
	s, decisions, err := o.prepare(ctx)
	if err != nil {
		return Prices{}, err
	}
	source, err := o.prepareWorlds(ctx, &s, decisions)
	reason, err := splitUntrusted(err)
	if err != nil {
		return Prices{}, err
	}

	const decisionsInATask = 16 // so that even one game keeps some cores busy
	var tasks []reviewTask
	var owners []int // of each task, an index into games
	for i, g := range games {
		seed := env.Derive(o.Seed, uint64(g.Number))
		for from := 0; from < len(g.Actions); from += decisionsInATask {
			part := g
			part.Actions = g.Actions[:min(from+decisionsInATask, len(g.Actions))]
			tasks = append(tasks, reviewTask{part, from, seed, worlds, source})
			owners = append(owners, i)
		}
	}
	results, err := doAll[reviewed](ctx, o, s, tasks)
	if err != nil {
		return Prices{}, err
	}
	for _, r := range results {
		reason = cmp.Or(reason, r.Untrusted)
	}

	prices := Prices{Unit: s.unit, Games: make([][]Move, len(games))}
	for i, r := range results {
		for _, m := range r.Moves {
			if !tasks[i].asksFor(m) || reason == "" && m.Verdict == nil {
				return Prices{}, errors.New("a worker's review is not of the moves that it was sent")
			}
			if reason != "" {
				m.Verdict = nil
			}
			prices.Games[owners[i]] = append(prices.Games[owners[i]], m)
		}
	}
	if reason != "" {
		prices.Missing = fmt.Sprintf("Single moves of %s get no verdict: %s.", o.Game.Spec().ID, reason)
	}
	return prices, nil
}

// source says where worlds come from.
type source string

const (
	noWorlds       source = ""
	exactWorlds    source = "exact"
	weightedWorlds source = "weighted"
)

// prepareWorlds chooses the source, and gives the setting any weights that it needs.
func (o Options) prepareWorlds(ctx context.Context, s *setting, decisions float64) (_ source, err error) {
	if belief.CanList(o.Game) {
		return exactWorlds, nil
	}
	if !env.Has(o.Game, env.InProcess) {
		return noWorlds, belief.Untrusted("another program runs it, so the hidden cards cannot be dealt anew")
	}
	dealer, ok := o.Game.(env.Dealer)
	if !ok {
		return noWorlds, belief.Untrusted("it can neither deal the hidden cards anew, as an env.Dealer does, " +
			"nor list its tables, as a small env.Enumerable does")
	}
	if o.Game.Spec().SendsJSON() {
		return noWorlds, belief.Untrusted("dealt tables are weighed by their observations, and it has no encoder")
	}
	s.weights, err = belief.Learn(ctx, belief.Options{
		Game: dealer, Reference: o.Reference, Decisions: decisions,
		Threads: o.Threads, Cache: o.Cache, Progress: o.Learning,
	})
	if err != nil {
		return noWorlds, err
	}
	return weightedWorlds, nil
}

// splitUntrusted returns the reason of an error that only rules out verdicts, or else the error.
func splitUntrusted(err error) (reason string, _ error) {
	if untrusted, ok := errors.AsType[belief.Untrusted](err); ok {
		return string(untrusted), nil
	}
	return "", err
}

// reviewTask prices the last moves of a game's beginning.
type reviewTask struct {
	Game   Game   `json:"game"`
	From   int    `json:"from"` // the first decision to price
	Seed   uint64 `json:"seed,string"`
	Worlds int    `json:"worlds"`
	Source source `json:"source"`
}

type reviewed struct {
	Moves     []Move `json:"moves"`
	Untrusted string `json:"untrusted,omitempty"` // why the worlds turned out to be of no use
}

func (reviewTask) kind() string { return "review" }

func (t reviewTask) asksFor(m Move) bool {
	isSeat := m.Seat >= 0 && m.Seat < len(t.Game.Seats)
	return isSeat && t.Game.Seats[m.Seat] && m.Decision >= t.From && m.Decision < len(t.Game.Actions)
}

func (t reviewTask) do(ctx context.Context, p *pricer) (reviewed, error) {
	if t.Worlds < 1 || t.Worlds > MaxWorlds {
		return reviewed{}, fmt.Errorf("a move is tried in 1 to %d worlds, not %d", MaxWorlds, t.Worlds)
	}
	if players := p.game.Spec().Players; len(t.Game.Seats) != players {
		return reviewed{}, fmt.Errorf("game %d has %d seats, and its rules %d", t.Game.Number, len(t.Game.Seats), players)
	}
	driver, reference := p.driver(p.game, 1)
	r := replay{reviewTask: t, reference: reference}
	var err error
	if r.judge, err = p.newJudge(t.Source, reference, t.Worlds); err != nil {
		return reviewed{}, err
	}
	if err := driver.Run(ctx, &r); err != nil {
		return reviewed{}, err
	}
	leads, err := p.newTrials(p.game).compare(ctx, r.branches)
	if err != nil {
		return reviewed{}, err
	}
	for i, ofMove := range slices.Collect(slices.Chunk(leads, t.branchesOfAMove())) {
		r.found.Moves[i].RealCost = stat.Mean(ofMove, nil)
	}
	return r.found, nil
}

// branchesOfAMove returns how often a move is played out at the real table. The cards are the same each time,
// and only the reference's choices differ, so a few will do.
func (t reviewTask) branchesOfAMove() int {
	const worldsToABranch = 25
	return (t.Worlds + worldsToABranch - 1) / worldsToABranch
}

// The streams of chance in the review of a game.
const (
	atTheRealTable = iota
	inWorlds
)

// replay is a script that plays a task's game again, and stops at each decision to be priced.
type replay struct {
	reviewTask
	reference *env.Player
	judge     *judge // nil without worlds
	dealt     bool
	found     reviewed
	branches  []comparison // at the real table, for each of the moves in turn
}

func (r *replay) Deal(t *env.Table) error {
	if !r.dealt {
		r.dealt = true
		t.Reset(r.Game.Deal)
	}
	return nil
}

func (r *replay) Decide(ctx context.Context, t *env.Table) error {
	decision := len(t.Moves)
	if decision == len(r.Game.Actions) {
		t.Leave()
		return nil
	}
	played := r.Game.Actions[decision]
	if !env.IsLegal(t.View, played) {
		return fmt.Errorf("at decision %d of game %d: %w: %s",
			decision+1, r.Game.Number, env.ErrIllegal, t.Spec.ActionName(played))
	}
	if r.Game.Seats[t.Seat] {
		if err := r.examine(ctx, t, played); err != nil {
			return err
		}
	}
	return t.Step(played)
}

func (r *replay) End(t *env.Table) error {
	if len(t.Moves) < len(r.Game.Actions) {
		return fmt.Errorf("game %d is over after %d actions, and has more", r.Game.Number, len(t.Moves))
	}
	return nil
}

// examine takes in a decision of one of the seats to be priced.
func (r *replay) examine(ctx context.Context, t *env.Table, played env.Action) error {
	if r.judge != nil {
		if err := r.unlessUntrusted(r.judge.belief.Observe(ctx, t.Seat, t.View, played)); err != nil {
			return err
		}
	}
	decision := len(t.Moves)
	if decision < r.From {
		return nil
	}
	seed := env.Derive(r.Seed, inWorlds, uint64(decision))
	own, err := choices(ctx, r.reference, t, r.Worlds, env.Derive(seed, firstLook, choiceStream))
	if err != nil {
		return err
	}
	if err := r.addBranches(ctx, t, played); err != nil {
		return err
	}
	counts := count(own)
	m := Move{
		Decision: decision, Seat: t.Seat,
		Agreement: float64(counts[played]) / float64(len(own)), Favourite: favouriteOver(played, counts),
	}
	if r.judge != nil {
		m.Verdict, err = r.judge.verdict(ctx, t, played, own, seed)
	}
	r.found.Moves = append(r.found.Moves, m)
	return r.unlessUntrusted(err)
}

// addBranches sets the reference's move beside the one played, at the real table. All the decisions of a game
// get the same chance. So the line that follows the move played is often the very one that the next decision
// compares with, and their luck cancels in the game's sum.
func (r *replay) addBranches(ctx context.Context, t *env.Table, played env.Action) error {
	table := realTable(r.Game.Deal, r.Game.Actions[:len(t.Moves)])
	for i := range uint64(r.branchesOfAMove()) {
		chance := env.Derive(r.Seed, atTheRealTable, i)
		own, err := choices(ctx, r.reference, t, 1, chanceAt(t, chance))
		if err != nil {
			return err
		}
		r.branches = append(r.branches, comparison{table, own[0], played, chance})
	}
	return nil
}

// unlessUntrusted returns the error, unless that is about the worlds. Then it goes on without them.
func (r *replay) unlessUntrusted(err error) error {
	reason, err := splitUntrusted(err)
	if reason != "" {
		r.found.Untrusted, r.judge = reason, nil
	}
	return err
}

// choices returns n moves that the reference draws for the decision at a table.
func choices(ctx context.Context, reference *env.Player, t *env.Table, n int, seed uint64) ([]env.Action, error) {
	t.Chance.Seed(seed)
	own, err := reference.Choose(ctx, slices.Repeat([]*env.Table{t}, n))
	if err != nil {
		return nil, err
	}
	legal := env.AppendLegal(nil, t.View)
	for _, a := range own {
		if !slices.Contains(legal, a) {
			return nil, fmt.Errorf("the reference in seat %d: %w: %s", t.Seat, env.ErrIllegal, t.Spec.ActionName(a))
		}
	}
	return slices.Clone(own), nil
}

func count(actions []env.Action) map[env.Action]int {
	counts := map[env.Action]int{}
	for _, a := range actions {
		counts[a]++
	}
	return counts
}

// favouriteOver returns the commonest of the drawn actions if it came over twice as often as the one played,
// and by more than chance would have it. Otherwise it returns the one played.
func favouriteOver(played env.Action, counts map[env.Action]int) env.Action {
	const deviations = 4 // since it is the luckiest of many
	favourite := commonest(counts)
	more, fewer := float64(counts[favourite]), float64(counts[played])
	if more > 2*fewer && more-fewer > deviations*math.Sqrt(more+fewer) {
		return favourite
	}
	return played
}

// commonest returns the action with the highest count, and of several the lowest.
func commonest(counts map[env.Action]int) env.Action {
	byCount := func(a, b env.Action) int { return cmp.Compare(counts[a], counts[b]) }
	return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), byCount)
}
