package training

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
)

func init() {
	env.Register(env.Definition{ID: "quiz", New: func(o *env.Options) (env.Game, error) {
		g := quiz{players: o.Int("players", 2, 2, 2, ""), cards: o.Int("cards", 3, 3, 9, ""), reversed: o.Bool("reversed", false, "")}
		g.rules = o.Resolved()
		return g, nil
	}})
}

// quiz has no encoder. Seat 0 is shown a card, and wins by naming it, and then 63 more: that is further
// than random play ever gets, and each round has a name of its own. Every game has an ID too.
type quiz struct {
	players, cards int
	reversed       bool
	rules          env.Rules
}

const quizRounds = 64

type quizState struct {
	quiz
	chance      env.Rand
	id          uint64
	round, card int
	lost        bool
}

type quizView struct {
	env.NoEncoder
	ID    string `json:"id"`
	Round string `json:"round"`
	Card  string `json:"card"`
	Moves []any  `json:"moves"`
}

func (g quiz) Spec() env.Spec {
	return env.Spec{ID: "quiz", Players: g.players, Rules: g.rules, RulesVersion: 1, LayoutVersion: 1, Payoff: env.Points}
}
func (g quiz) NewState() env.State   { return &quizState{quiz: g} }
func (quiz) NewView() env.View       { return new(quizView) }
func (v *quizView) ListMoves() []any { return v.Moves }
func (*quizView) Validate() error    { return nil }
func (v *quizView) String() string   { return v.Card }

func (s *quizState) CopyFrom(src env.State) { *s = *src.(*quizState) }

func (s *quizState) Reset(seed uint64) {
	*s = quizState{quiz: s.quiz, id: seed}
	s.chance.Seed(seed)
	s.card = s.chance.IntN(s.cards)
}

func (s *quizState) Status() env.Status {
	if s.lost || s.round == quizRounds {
		return env.Finished
	}
	return env.Running
}

func (s *quizState) Seat() int {
	if s.Status() == env.Running {
		return 0
	}
	return env.NoSeat
}

func (s *quizState) named(a int) int {
	if s.reversed {
		return s.cards - 1 - a
	}
	return a
}

func (s *quizState) Step(a env.Action) error {
	if s.lost = s.named(int(a)) != s.card; !s.lost {
		s.round++
	}
	s.card = s.chance.IntN(s.cards)
	return nil
}

func (s *quizState) Look(dst env.View, seat int) {
	v := dst.(*quizView)
	*v = quizView{ID: fmt.Sprint("game ", s.id), Round: fmt.Sprint("round ", s.round), Card: fmt.Sprint("card ", s.card)}
	for a := 0; a < s.cards && seat == s.Seat(); a++ {
		v.Moves = append(v.Moves, map[string]string{"say": fmt.Sprint("card ", s.named(a))})
	}
}

func (s *quizState) Result(r *env.Result) {
	r.SetWinners(2, func(seat int) bool { return s.lost == (seat == 1) })
	r.Rewards[0], r.Rewards[1] = float64(s.round)/8, -float64(s.round)/8
}

func quizConfig(t *testing.T, pairs ...string) Config {
	c := DefaultConfig("quiz")
	usual := []string{
		"steps=16k", "net.hidden=16", "critic.hidden=16", "optimizer=adam", "ppo.batch=512", "ppo.minibatch=128", "ppo.learning_rate=0.02",
		"eval.points=0", "eval.final_games=2", "keep=0", "league.past=0.2",
	}
	for _, pair := range append(usual, pairs...) {
		key, value, _ := strings.Cut(pair, "=")
		if err := c.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func trainQuiz(t *testing.T, c Config) (*policy.Policy, string) {
	t.Helper()
	s, err := Run(t.Context(), c, Options{Dir: filepath.Join(t.TempDir(), "run")})
	if err != nil {
		t.Fatal(err)
	}
	p, err := policy.Load(s.Policy)
	if err != nil {
		t.Fatal(err)
	}
	return p, s.Policy
}

// leastSure returns the lowest chance that the policy names a card, over the cards from first on.
func leastSure(t *testing.T, p *policy.Policy, g quiz, first int) float64 {
	least := 1.0
	for card := first; card < g.cards; card++ {
		s, v, chances := &quizState{quiz: g, card: card}, g.NewView(), make([]float64, g.cards)
		s.Look(v, 0)
		if _, err := p.Evaluate(chances, v); err != nil {
			t.Fatal(err)
		}
		least = min(least, chances[s.named(card)])
	}
	return least
}

func TestAGameWithNoEncoderIsLearnedAndKeepsItsPolicy(t *testing.T) {
	p, path := trainQuiz(t, quizConfig(t))
	known := p.Model().Facts.View
	if known.Facts["round=round 60"] == nil || known.Paths["id"].Ignored == "" || known.Rows > 2*quizRounds {
		t.Errorf("it knows %v", known)
	}
	if sure := leastSure(t, p, quiz{cards: 3, reversed: true}, 0); sure < 0.9 {
		t.Errorf("with its moves in another order, it names a card with the chance %.2f", sure)
	}

	larger := quiz{cards: 4}
	c := quizConfig(t, "steps=12k")
	c.Tables, c.Init = []env.Rules{{"cards": "4"}}, path
	taught, _ := trainQuiz(t, c)
	if before, after := leastSure(t, p, larger, 3), leastSure(t, taught, larger, 0); before > 0.4 || after < 0.8 {
		t.Errorf("it names a new card with the chance %.2f, and after more training any card with %.2f", before, after)
	}
}

func TestNewNamesKeepARunExact(t *testing.T) {
	resumesExactly(t, quizConfig(t, "steps=10k"))
	one, _ := trainQuiz(t, quizConfig(t, "threads=1"))
	three, _ := trainQuiz(t, quizConfig(t, "threads=3"))
	if !slices.Equal(one.Model().Net.Params, three.Model().Net.Params) || one.Model().Net.Inputs < quizRounds {
		t.Errorf("one thread and three give other weights, or the %d inputs never grew", one.Model().Net.Inputs)
	}
}

func TestDecisionsWithNoEncoderAreImitated(t *testing.T) {
	var lines strings.Builder
	for i := range 600 {
		const line = `{"view":{"id":"g%d","round":"round 0","card":"card %d","moves":[{"say":"card 2"},{"say":"card 1"},{"say":"card 0"}]},"action":%d}`
		fmt.Fprintf(&lines, line+"\n", i, i%3, 2-i%3)
	}
	file := filepath.Join(t.TempDir(), "moves.jsonl")
	if err := os.WriteFile(file, []byte(lines.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	c := quizConfig(t, "steps=4k", "league.past=0", "imitate="+file, "imitation.batch=256", "imitation.minibatch=64", "imitation.learning_rate=0.03")
	resumesExactly(t, c)
	p, _ := trainQuiz(t, c)
	if sure := leastSure(t, p, quiz{cards: 3}, 0); sure < 0.9 {
		t.Errorf("it names a card with the chance %.2f", sure)
	}
}
