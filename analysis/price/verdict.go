package price

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// The worlds that a move is tried in, and the most that a review may ask for.
const (
	UsualWorlds = 200
	MaxWorlds   = 100_000
)

// blunderCost is what the whole interval of a blunder's cost lies above.
const blunderCost = 0.1

// Each question about a move is asked in worlds of its own, so that luck in one cannot answer the next.
const (
	firstLook = iota
	secondLook
	choosing
)

// verdict is what the playouts say of one move.
type verdict struct {
	Agreement float64  `json:"agreement"` // the share of the worlds in which the reference makes it too
	Cost      Estimate `json:"cost"`      // at the first look, which every move gets
	Mistake   *mistake `json:"mistake,omitempty"`
}

// mistake is a move whose cost has stood up to a second and longer look.
type mistake struct {
	Cost Estimate   `json:"cost"`
	Best env.Action `json:"best"`
	Gain Estimate   `json:"gain"` // of the best move over the one played
}

// reviewTask judges some decisions of a game.
type reviewTask struct {
	Deal      uint64       `json:"deal,string"`
	Actions   []env.Action `json:"actions"`
	Decisions []int        `json:"decisions"` // rising indexes into Actions
	Seed      uint64       `json:"seed,string"`
	Worlds    int          `json:"worlds"`
}

func (reviewTask) kind() string { return "review" }

func (t reviewTask) do(ctx context.Context, p *player) (verdicts []verdict, _ error) {
	if t.Worlds < 1 || t.Worlds > MaxWorlds {
		return nil, fmt.Errorf("a move is tried in 1 to %d worlds, not %d", MaxWorlds, t.Worlds)
	}
	err := walk(p.game, t.Deal, t.Actions, func(i int, table env.State) error {
		if !slices.Contains(t.Decisions, i) {
			return nil
		}
		v, err := p.judge(ctx, look(p.game, table), t.Actions[i], env.Derive(t.Seed, uint64(i)), t.Worlds)
		verdicts = append(verdicts, v)
		return err
	})
	return verdicts, err
}

// walk plays a game again, and shows visit the table before each action.
func walk(g env.Game, deal uint64, actions []env.Action, visit func(i int, table env.State) error) error {
	table := g.NewState()
	table.Reset(deal)
	for i, a := range actions {
		if table.Seat() == env.NoSeat {
			return fmt.Errorf("the game is over after %d of its %d actions", i, len(actions))
		}
		if err := cmp.Or(visit(i, table), table.Step(a)); err != nil {
			return err
		}
	}
	return nil
}

// look returns the view of the seat that decides.
func look(g env.Game, table env.State) env.View {
	v := g.NewView()
	table.Look(v, table.Seat())
	return v
}

func worldsOf(seed, question uint64, n int) (worlds []uint64) {
	for i := range uint64(n) {
		worlds = append(worlds, env.Derive(seed, question, i))
	}
	return worlds
}

// judge prices a move against the reference's own.
func (p *player) judge(ctx context.Context, v env.View, played env.Action, seed uint64, n int) (out verdict, _ error) {
	worlds := worldsOf(seed, firstLook, n)
	own, err := p.choices(ctx, v, worlds)
	if err != nil {
		return out, err
	}
	often := map[env.Action]float64{}
	for _, a := range own {
		often[a]++
	}
	if out.Agreement = often[played] / float64(n); Missing(p.game) != "" {
		return out, nil
	}
	if out.Cost, err = p.lead(ctx, v, own, played, worlds); err != nil || out.Cost.Mean <= blunderCost/2 {
		return out, err
	}

	const longer = 4
	m, worlds := new(mistake), worldsOf(seed, secondLook, longer*n)
	if own, err = p.choices(ctx, v, worlds); err == nil {
		m.Cost, err = p.lead(ctx, v, own, played, worlds)
	}
	if err != nil || m.Cost.CI95()[0] <= 0 {
		return out, err
	}
	delete(often, played) // the first cost shows that the reference has other moves
	favourite := slices.MaxFunc(slices.Sorted(maps.Keys(often)), func(a, b env.Action) int { return cmp.Compare(often[a], often[b]) })
	if m.Best, err = p.best(ctx, v, favourite, played, worldsOf(seed, choosing, (n+1)/2)); err != nil {
		return out, err
	}
	if out.Mistake, m.Gain = m, m.Cost; slices.ContainsFunc(own, func(a env.Action) bool { return a != m.Best }) {
		m.Gain, err = p.lead(ctx, v, slices.Repeat([]env.Action{m.Best}, len(worlds)), played, worlds)
	}
	return out, err
}

// best returns the reference's favourite, unless another move beats it by more than luck would.
func (p *player) best(ctx context.Context, v env.View, favourite, played env.Action, worlds []uint64) (env.Action, error) {
	moves := slices.DeleteFunc(env.AppendLegal(nil, v), func(a env.Action) bool { return a == favourite || a == played })
	moves = append([]env.Action{favourite}, someOf(moves, worlds[0])...)
	var trials []trial
	for _, a := range moves {
		for _, world := range worlds {
			trials = append(trials, trial{v, a, world})
		}
	}
	scores, err := p.playOut(ctx, trials)
	best, surest := favourite, 0.0
	for i := 1; i < len(moves) && err == nil; i++ {
		var lead ratio
		for w := range worlds {
			lead.add(scores[i*len(worlds)+w]-scores[w], 1)
		}
		if low := lead.estimate().CI95()[0]; low > surest {
			best, surest = moves[i], low
		}
	}
	return best, err
}

// someOf returns the moves, or a random few if they are too many to try.
func someOf(moves []env.Action, seed uint64) []env.Action {
	const most = 12
	if len(moves) > most {
		newRand(seed).Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	}
	return moves[:min(len(moves), most)]
}

// lead returns by how much some moves, one for each world, do better than the move played.
func (p *player) lead(ctx context.Context, v env.View, moves []env.Action, played env.Action, worlds []uint64) (Estimate, error) {
	var trials []trial
	var lead ratio
	for i, a := range moves {
		if a == played {
			lead.add(0, 1) // the two games would be the same
		} else {
			trials = append(trials, trial{v, a, worlds[i]}, trial{v, played, worlds[i]})
		}
	}
	scores, err := p.playOut(ctx, trials)
	for pair := range slices.Chunk(scores, 2) {
		lead.add(pair[0]-pair[1], 1)
	}
	return lead.estimate(), err
}
