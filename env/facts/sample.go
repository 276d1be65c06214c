package facts

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// Decision is a view and some of its moves, as JSON.
type Decision struct {
	Game  int // decisions of one game have the same, and later games a higher one
	View  []byte
	Moves [][]byte

	seat, step int // in a sample
}

// NewDecision returns the decision in a view. Of very many moves it keeps some from all over the list.
func NewDecision(game int, v env.MoveLister) (Decision, error) {
	const mostMoves = 32
	view, err := json.Marshal(env.Content(v))
	if err != nil {
		return Decision{}, unreadable("view", err)
	}
	d, moves := Decision{Game: game, View: view}, v.ListMoves()
	kept := min(len(moves), mostMoves)
	for i := range kept {
		move, err := json.Marshal(moves[i*len(moves)/kept])
		if err != nil {
			return Decision{}, unreadable("move", err)
		}
		d.Moves = append(d.Moves, move)
	}
	return d, nil
}

// Sample returns decisions from a fixed series of so many random games, at each of some tables of one game in turn.
func Sample(ctx context.Context, games []env.Game, n int) ([]Decision, error) {
	tables := min(32, 1+n/8)
	s := &sampler{games: games, wanted: n, kept: make([][]Decision, tables)}
	err := env.NewDriver(games[0], tables).Run(ctx, s)
	slices.SortFunc(s.all, func(a, b Decision) int { return cmp.Or(a.Game-b.Game, a.seat-b.seat, a.step-b.step) })
	return s.all, err
}

// SurveyGames is how many games a run's vocabulary is made from.
const SurveyGames = 256

// Many beginnings show what differs from game to game. So where games are long, a sample plays only the first few
// moves of the later ones.
const (
	movesAGame = 40
	firstMoves = 4
	keptOfGame = 16
	usualBytes = 4 << 10 // a larger view counts as several, in both
)

// sampler is the [env.Script] of Sample.
type sampler struct {
	games                []env.Game
	wanted, dealt, moves int
	largest              int          // view so far, in bytes
	kept                 [][]Decision // by table, of its game
	all                  []Decision
}

func (s *sampler) Deal(t *env.Table) error {
	if s.dealt == s.wanted {
		return nil
	}
	t.SetGame(s.games[s.dealt%len(s.games)])
	s.dealt++
	t.Number = s.dealt
	t.Chance.Seed(uint64(s.dealt))
	t.Reset(t.Chance.Uint64())
	return nil
}

// Decide keeps each of a game's decisions with the same chance.
func (s *sampler) Decide(ctx context.Context, t *env.Table) error {
	weight := 1 + s.largest/usualBytes
	enough, mostKept := movesAGame*s.wanted/weight, max(1, keptOfGame/weight)
	if s.moves > enough && len(t.Moves) == firstMoves || s.moves > 4*enough && len(t.Moves) > firstMoves {
		t.Leave()
		return s.End(t)
	}
	s.moves++
	kept := &s.kept[t.Place]
	place := len(*kept)
	if place < mostKept {
		*kept = append(*kept, Decision{})
	} else {
		place = t.Chance.IntN(len(t.Moves) + 1)
	}
	if place < len(*kept) {
		d, err := NewDecision(t.Number, t.View.(env.MoveLister))
		if err != nil {
			return err
		}
		d.seat, d.step = t.Seat, len(t.Moves)
		(*kept)[place] = d
		s.largest = max(s.largest, len(d.View))
	}
	return env.RandomPlay{}.Decide(ctx, t)
}

func (s *sampler) End(t *env.Table) error {
	s.all = append(s.all, s.kept[t.Place]...)
	s.kept[t.Place] = s.kept[t.Place][:0]
	return nil
}
