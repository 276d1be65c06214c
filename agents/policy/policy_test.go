package policy_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	_ "github.com/trashgym/trashgym/env/poker"
	_ "github.com/trashgym/trashgym/env/trash"
	_ "github.com/trashgym/trashgym/env/war"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/tensorfile"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// positions returns a random policy for war, and views from random play.
func positions(t *testing.T, n int) (env.Game, *policy.Policy, []env.View) {
	t.Helper()
	g := gametest.New(t, "war")
	return g, must(policy.Parse(modeltest.File(t, modeltest.Random(g, 1)))), must(env.SampleViews(g, n))
}

func probabilities(g env.Game, p *policy.Policy, v env.View) []float64 {
	dst := slices.Repeat([]float64{math.NaN()}, len(g.Spec().Actions))
	must(p.Evaluate(dst, v))
	return dst
}

func TestOnlyLegalActionsHaveAChance(t *testing.T) {
	g, p, views := positions(t, 200)
	for _, p := range []*policy.Policy{p, must(p.WithTemperature(0)), must(p.WithTemperature(1e-3)), must(p.WithLevel("0"))} {
		for _, v := range views {
			sum := 0.0
			for a, chance := range probabilities(g, p, v) {
				if sum += chance; chance != 0 && !v.Legal().Has(env.Action(a)) {
					t.Fatalf("illegal action %d has the chance %g", a, chance)
				}
			}
			if !(math.Abs(sum-1) < 1e-12) {
				t.Fatalf("the chances sum to %g", sum)
			}
		}
	}
}

func TestTemperatureFollowsItsFormula(t *testing.T) {
	g, p, views := positions(t, 20)
	loose := must(p.WithTemperature(2))
	for _, v := range views {
		plain, got, sum := probabilities(g, p, v), probabilities(g, loose, v), 0.0
		for _, chance := range plain {
			sum += math.Sqrt(chance)
		}
		for a := range v.Legal().All() {
			if want := math.Sqrt(plain[a]) / sum; math.Abs(got[a]-want) > 1e-12 {
				t.Fatalf("action %d has the chance %g, want %g", a, got[a], want)
			}
		}
	}
	for _, bad := range []float64{-1, math.NaN(), math.Inf(1), 1e-300} {
		if _, err := p.WithTemperature(bad); !input.IsBad(err) {
			t.Errorf("temperature %g: %v", bad, err)
		}
	}
}

func TestTheEndsOfStrengthNeedNoGames(t *testing.T) {
	g, p, views := positions(t, 5)
	for _, v := range views {
		if !slices.Equal(probabilities(g, must(p.WithLevel("Hard")), v), probabilities(g, p, v)) {
			t.Error("full strength is not the policy itself")
		}
		if got := slices.Max(probabilities(g, must(p.WithStrength(0, g)), v)); got != 1/float64(v.Legal().Count()) {
			t.Errorf("at strength 0 a move has the chance %g", got)
		}
	}
	for _, bad := range []string{"-0.1", "1.5", "NaN", "", "50"} {
		if _, err := p.WithLevel(bad); !input.IsBad(err) {
			t.Errorf("level %q: %v", bad, err)
		}
	}
}

func TestActDrawsFromTheProbabilities(t *testing.T) {
	const draws = 20_000
	g, p, views := positions(t, 1)
	counts, rng := make([]float64, len(g.Spec().Actions)), rand.New(rand.NewPCG(1, 0))
	for range draws {
		counts[must(p.Act(t.Context(), views[0], rng))]++
	}
	for a, chance := range probabilities(g, p, views[0]) {
		if math.Abs(counts[a]/draws-chance) > 4*math.Sqrt(chance*(1-chance)/draws) {
			t.Errorf("action %d came %g times, at a chance of %g", a, counts[a], chance)
		}
	}
}

func TestBatchesAndGoroutinesChangeNothing(t *testing.T) {
	_, p, views := positions(t, 150)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			got, rngs := make([]env.Action, len(views)), make([]*rand.Rand, len(views))
			for i := range rngs {
				rngs[i] = rand.New(rand.NewPCG(uint64(i), 0))
			}
			if err := p.ActBatch(t.Context(), got, views, rngs); err != nil {
				t.Error(err)
			}
			for i, v := range views {
				if want := must(p.Act(t.Context(), v, rand.New(rand.NewPCG(uint64(i), 0)))); got[i] != want {
					t.Errorf("view %d: action %d in a batch, and %d alone", i, got[i], want)
				}
			}
		})
	}
	group.Wait()
}

func TestWrongViewsAreRefused(t *testing.T) {
	g, p, _ := positions(t, 1)
	table, waiting := g.NewState(), g.NewView()
	table.Reset(1)
	table.Look(waiting, 1-table.Seat())
	for want, v := range map[string]env.View{"no decision": waiting, "trash.View": gametest.New(t, "trash").NewView(), "nil": nil} {
		if _, err := p.Act(t.Context(), v, nil); !input.IsBad(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestItKnowsItsTables(t *testing.T) {
	g, p, _ := positions(t, 1)
	three := gametest.New(t, "war", "players=3").Spec()
	if !p.TrainedOn(g.Spec()) || p.TrainedOn(three) || p.Fits(three) != nil {
		t.Error("it should be trained on two seats only, and fit three")
	}
	if err := p.Fits(gametest.New(t, "trash").Spec()); err == nil || !strings.Contains(err.Error(), "another game") {
		t.Errorf("at Trash: %v", err)
	}
}

func TestFileRoundTrip(t *testing.T) {
	m := modeltest.Random(gametest.New(t, "trash"), math.MaxUint64)
	m.Rules, m.Steps = env.Rules{"Preset": "Locked"}, 1<<53+1
	path := filepath.Join(t.TempDir(), "é p.safetensors")
	if err := os.WriteFile(path, modeltest.File(t, m), 0o600); err != nil {
		t.Fatal(err)
	}
	p := must(policy.Load(path))
	if info := p.Info(); info.Seed != m.Seed || info.Steps != m.Steps || info.Rules["Preset"] != "Locked" {
		t.Errorf("got %+v", info)
	}
	if !bytes.Equal(must(p.MarshalBinary()), must(os.ReadFile(path))) {
		t.Error("the file changed on the way through")
	}
}

func TestBadFilesSayWhatIsWrong(t *testing.T) {
	g := gametest.New(t, "trash")
	good := modeltest.File(t, modeltest.Random(g, 1))
	with := func(change func(*policy.Model)) []byte {
		m := modeltest.Random(g, 1)
		change(m)
		return modeltest.File(t, m)
	}
	flipped := slices.Clone(good)
	flipped[len(good)-9] ^= 1
	for _, c := range []struct {
		want string
		data []byte
	}{
		{"cut short", nil},
		{"cut short", good[:100]},
		{"cut short", good[:len(good)-1]},
		{"altered", flipped},
		{"altered", append(slices.Clone(good), 0)},
		{"altered", bytes.Replace(good, []byte(`"steps":"0"`), []byte(`"steps":"9"`), 1)},
		{"newer format version 2", bytes.Replace(good, []byte(`"format_version":"1"`), []byte(`"format_version":"2"`), 1)},
		{"does not start like", []byte("game: trash\nsteps: 1M\n")},
		{"not a trashgym policy", must(tensorfile.Format{Name: "other", Version: 1}.Encode(tensorfile.New(map[string]string{})))},
		{"unknown layout version 99", with(func(m *policy.Model) { m.LayoutVersion = 99 })},
		{`game "chess" is not known`, with(func(m *policy.Model) { m.Game = "chess" })},
		{"inputs", with(func(m *policy.Model) { m.Game = "war" })},
		{"published_temperature is -1", with(func(m *policy.Model) { m.Temperature = -1 })},
		{"not finite", with(func(m *policy.Model) { m.Net.Params[0] = float32(math.Inf(1)) })},
	} {
		if _, err := policy.Parse(c.data); !input.IsBad(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if _, err := policy.Load(t.TempDir()); !input.IsBad(err) {
		t.Errorf("a folder: %v", err)
	}
}

// FuzzParse takes whole files, and also metadata under a true checksum, which chance would never get past.
func FuzzParse(f *testing.F) {
	g := gametest.New(f, "trash")
	good := modeltest.File(f, modeltest.Random(g, 1))
	f.Add(good[:2000], "network", `{"inputs":204,"hidden":[40,24],"actions":12}`)
	f.Add([]byte("\x02\x00\x00\x00\x00\x00\x00\x00{}"), "tables", `[{"players":"9"},null]`)
	f.Fuzz(func(t *testing.T, raw []byte, key, value string) {
		file := must(policy.Format.Decode(good))
		file.Metadata[key] = value
		for _, data := range [][]byte{raw, must(policy.Format.Encode(file))} {
			p, err := policy.Parse(data)
			if err != nil {
				if !input.IsBad(err) {
					t.Fatalf("not marked as bad input: %v", err)
				}
				continue
			}
			p.TrainedOn(g.Spec())
			gametest.Play(t, g, 1, 1, p, p)
		}
	})
}

func TestAViewOfAnyOtherGameIsRefused(t *testing.T) {
	games := []string{"trash", "war", "kuhn", "leduc"}
	for _, own := range games {
		p := must(policy.Parse(modeltest.File(t, modeltest.Random(gametest.New(t, own), 1))))
		for _, other := range games {
			for _, v := range must(env.SampleViews(gametest.New(t, other), 20)) {
				_, err := p.Act(t.Context(), v, rand.New(rand.NewPCG(1, 1)))
				if refused := err != nil && strings.Contains(err.Error(), "a policy for "+own); refused != (own != other) {
					t.Fatalf("a %s policy with a view of %s: %v", own, other, err)
				}
			}
		}
	}
}
