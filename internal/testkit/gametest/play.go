package gametest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trashgym/trashgym/env"
)

// Mean is a running mean.
type Mean struct{ n, sum, squares float64 }

func (m *Mean) add(x float64) { m.n, m.sum, m.squares = m.n+1, m.sum+x, m.squares+x*x }

// Value returns the mean.
func (m Mean) Value() float64 { return m.sum / m.n }

// StdErr returns the standard error of the mean.
func (m Mean) StdErr() float64 { return math.Sqrt((m.squares/m.n - m.Value()*m.Value()) / m.n) }

// Figures are means over games.
type Figures struct{ FirstWins, SeatZeroWins, Turns, Decisions Mean }

// Play plays independent games with the seats rotated. It shares no code with package arena,
// so that a fault there cannot hide one in a game.
func Play(t testing.TB, g env.Game, games int, seed uint64, agents ...env.Agent) Figures {
	t.Helper()
	var f Figures
	var result env.Result
	table, view, rng, ctx := g.NewState(), g.NewView(), rand.New(rand.NewPCG(seed, 0)), t.Context()
	for game := range games {
		n, decisions := len(agents), 0
		for table.Reset(env.Derive(seed, uint64(game))); table.Status() == env.Running; decisions++ {
			table.Look(view, table.Seat())
			a, err := agents[(table.Seat()+game)%n].Act(ctx, view, rng)
			if err == nil {
				err = table.Step(a)
			}
			if err != nil {
				t.Fatalf("game %d: %v\n%s", game, err, view)
			}
		}
		table.Result(&result)
		f.FirstWins.add(result.Shares[(n-game%n)%n])
		f.SeatZeroWins.add(result.Shares[0])
		f.Turns.add(float64(result.Turns))
		f.Decisions.add(float64(decisions))
	}
	return f
}

// Reference is what a separate implementation of the same rules measured over 400,000 games.
type Reference struct{ FirstWins, SeatZeroWins, Turns, Decisions float64 }

// Match fails if a figure is over four standard errors from the reference.
// The reference's own sampling error and rounding count.
func (f Figures) Match(t *testing.T, want Reference) {
	t.Helper()
	const referenceGames = 400_000
	for _, c := range []struct {
		name           string
		have           Mean
		want, rounding float64
	}{
		{"first agent wins", f.FirstWins, want.FirstWins, 0.0005},
		{"seat 0 wins", f.SeatZeroWins, want.SeatZeroWins, 0.0005},
		{"mean turns", f.Turns, want.Turns, 0.005},
		{"mean decisions", f.Decisions, want.Decisions, 0.005},
	} {
		tolerance := 4*c.have.StdErr()*math.Sqrt(1+c.have.n/referenceGames) + c.rounding
		t.Logf("%s: %.4f over %.0f games, reference %g, tolerance %.4f", c.name, c.have.Value(), c.have.n, c.want, tolerance)
		if math.Abs(c.have.Value()-c.want) > tolerance {
			t.Errorf("%s is off", c.name)
		}
	}
}

// Benchmark times one decision of random play, with its observation and mask.
func Benchmark(b *testing.B, g env.Game) {
	var chance env.Rand
	table, view, tensor := g.NewState(), g.NewView(), make([]float32, g.Spec().ObservationSize())
	table.Reset(0)
	for b.Loop() {
		for table.Status() != env.Running {
			table.Reset(chance.Uint64())
		}
		table.Look(view, table.Seat())
		view.Encode(tensor)
		legal := view.Legal()
		if err := table.Step(legal.Nth(chance.IntN(legal.Count()))); err != nil {
			b.Fatal(err)
		}
	}
}
