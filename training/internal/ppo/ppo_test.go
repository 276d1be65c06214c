package ppo

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gorgonia.org/gorgonia"

	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
	"github.com/trashgym/trashgym/training/loss"
)

var (
	shape    = nn.Shape{Inputs: 23, Hidden: []int{20, 35}, Actions: 7}
	allTerms = Loss{Clip: 0.2, Value: 0.5, Entropy: 0.1, Barrier: 0.05, Magnet: 0.3}
)

// randomNet is far from uniform, and has no padding set.
func randomNet(rng *rand.Rand, scale float64) *nn.Net {
	net := nn.New(shape)
	for _, t := range net.Tensors() {
		values := t.Get()
		for i := range values {
			values[i] = float32(scale * rng.NormFloat64())
		}
		t.Set(values)
	}
	return net
}

// randomSteps has from one legal action to all, and ratios on both sides of the clip range.
func randomSteps(rng *rand.Rand, n int, density float64) []sample {
	steps := make([]sample, n)
	for i := range steps {
		s := sample{Sample: &rollout.Sample{Advantage: float32(rng.NormFloat64()), Return: float32(rng.NormFloat64())}}
		for col := range int32(shape.Inputs) {
			if rng.Float64() < density {
				s.Features = simd.Sparse{Index: append(s.Features.Index, col), Value: append(s.Features.Value, rng.Float32())}
			}
		}
		legal := 1 + rng.IntN(shape.Actions)
		for _, a := range slices.Sorted(slices.Values(rng.Perm(shape.Actions)[:legal])) {
			s.Outputs, s.magnet = append(s.Outputs, int32(a)), append(s.magnet, -3*rng.Float32())
		}
		s.Outputs, s.Choice = append(s.Outputs, int32(shape.Actions)), int32(rng.IntN(legal))
		s.Probability = (0.5 + rng.Float32()/2) / float32(legal)
		s.LogProbability = float32(math.Log(float64(s.Probability)))
		steps[i] = s
	}
	return steps
}

// ways names each way to a gradient. A formula is PPO's loss as a user would register it.
var ways = []string{"simd", "gorgonia", "formula"}

func formulaOf(way string) loss.Formula { return map[string]loss.Formula{"formula": loss.PPO}[way] }

func gradientOf(t *testing.T, way string, k *simd.Kernels, net *nn.Net, steps []sample) (*nn.Net, lossSums) {
	t.Helper()
	return gradientBy(t, way, formulaOf(way), k, net, steps)
}

func gradientBy(t *testing.T, name string, f loss.Formula, k *simd.Kernels, net *nn.Net, steps []sample) (*nn.Net, lossSums) {
	t.Helper()
	b, err := newBackend(name, f, k, shape)
	if err != nil {
		t.Fatal(err)
	}
	grad := nn.New(shape)
	sum, err := b.addGradient(grad, net, steps, allTerms, 1/float32(len(steps)))
	if err != nil {
		t.Fatal(err)
	}
	return grad, sum
}

func sameGradient(t *testing.T, what string, got, want *nn.Net) {
	t.Helper()
	for i, g := range got.Params {
		if !(math.Abs(float64(g-want.Params[i])) < 1e-6+2e-5*math.Abs(float64(g))) {
			t.Fatalf("%s: derivative %d is %g, and %g in gorgonia", what, i, g, want.Params[i])
		}
	}
}

func TestBackendsAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for _, density := range []float64{0.2, 0.9} {
		net, steps := randomNet(rng, 0.25), randomSteps(rng, tapeRows+45, density)
		want, sum := gradientOf(t, "gorgonia", simd.Paths()[0], net, steps)
		if sum.clipped < 30 || sum.clipped > float64(len(steps)-30) {
			t.Fatalf("%g steps are clipped: one side of the objective goes untested", sum.clipped)
		}
		for _, k := range simd.Paths() {
			for _, way := range []string{"simd", "formula"} {
				got, _ := gradientOf(t, way, k, net, steps)
				sameGradient(t, way+" on "+k.Name(), got, want)
			}
		}
	}
}

func TestAFormulaOfEveryInput(t *testing.T) {
	every := func(s *loss.Steps) loss.Node {
		cells := loss.Add(loss.Mul(s.Logits, loss.Mul(s.Action, s.Fixed.P)), loss.Mul(s.Chosen, loss.Mul(s.P, s.Fixed.LogP)))
		cells = loss.Add(cells, loss.Mul(s.LogP, s.Fixed.Logits))
		return loss.Add(loss.Mul(loss.RowSum(cells), s.Entropy), loss.Mul(loss.Mul(s.Value, s.Fixed.Value), loss.Add(s.OldValue, s.Fixed.ChosenLogP)))
	}
	onlyTheValue := func(s *loss.Steps) loss.Node { return s.Value }
	rng, k := rand.New(rand.NewPCG(6, 0)), simd.Paths()[0]
	net, steps := randomNet(rng, 0.15), randomSteps(rng, 2*tapeRows+3, 0.3)
	for name, f := range map[string]loss.Formula{"every input": every, "only the value": onlyTheValue} {
		want, wantSum := gradientBy(t, "gorgonia", f, k, net, steps)
		got, sum := gradientBy(t, "simd", f, k, net, steps)
		if sameGradient(t, name, got, want); slices.Max(got.Params) == 0 || math.Abs(sum.policy-wantSum.policy) > 1e-3 {
			t.Errorf("%s: the gradient is 0, or the loss is %g, not %g", name, sum.policy, wantSum.policy)
		}
	}
}

func TestAFaultyFormulaIsRefused(t *testing.T) {
	for want, f := range map[string]loss.Formula{
		"must give a vector":  func(s *loss.Steps) loss.Node { return s.LogP },
		"cannot be built":     func(s *loss.Steps) loss.Node { return loss.Add(s.LogP, s.Value) },
		"nothing to learn":    func(s *loss.Steps) loss.Node { return s.Fixed.Value },
		"take those in Fixed": func(s *loss.Steps) loss.Node { return gorgonia.Must(gorgonia.Gt(s.Value, s.Return, true)) },
	} {
		if _, err := newBackend("simd", f, simd.Paths()[0], shape); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// plainLoss is the loss as documented, in float64, from the weights as files hold them.
func plainLoss(tensors [][]float64, steps []sample, w Loss) (mean float64) {
	affine := func(layer int, x []float64) []float64 {
		y := slices.Clone(tensors[2*layer+1])
		for i, weight := range tensors[2*layer] {
			y[i/len(x)] += weight * x[i%len(x)]
		}
		return y
	}
	for _, s := range steps {
		h := make([]float64, shape.Inputs)
		for j, col := range s.Features.Index {
			h[col] = float64(s.Features.Value[j])
		}
		for layer := range shape.Hidden {
			h = affine(layer, h)
			for i := range h {
				h[i] = max(0, h[i])
			}
		}
		logits, value, total := affine(len(shape.Hidden), h), affine(len(shape.Hidden)+1, h)[0], 0.0
		for _, a := range s.Legal() {
			total += math.Exp(logits[a])
		}
		one := float64(w.Value) * math.Pow(value-float64(s.Return), 2) / 2
		for j, a := range s.Legal() {
			p := math.Exp(logits[a]) / total
			one += float64(w.Entropy)*p*math.Log(p) - float64(w.Barrier)*math.Log(p)/float64(len(s.Legal())) + float64(w.Magnet)*p*(math.Log(p)-float64(s.magnet[j]))
			if j == int(s.Choice) {
				r, adv, clip := p/float64(s.Probability), float64(s.Advantage), float64(w.Clip)
				one -= min(r*adv, min(max(r, 1-clip), 1+clip)*adv)
			}
		}
		mean += one / float64(len(steps))
	}
	return mean
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	net, steps := randomNet(rng, 0.25), randomSteps(rng, 12, 0.3)
	var tensors [][]float64
	for _, tensor := range net.Tensors() {
		var values []float64
		for _, x := range tensor.Get() {
			values = append(values, float64(x))
		}
		tensors = append(tensors, values)
	}
	for _, name := range ways {
		grad, sum := gradientOf(t, name, simd.Paths()[0], net, steps)
		terms := allTerms
		if name != "formula" { // whose policy loss is the whole
			terms.Barrier, terms.Magnet = 0, 0
			sum.policy += float64(terms.Value)*sum.value - float64(terms.Entropy)*sum.entropy
		}
		if got, want := sum.policy/float64(len(steps)), plainLoss(tensors, steps, terms); math.Abs(got-want) > 1e-5 {
			t.Errorf("%s: the metrics give the loss %g, want %g", name, got, want)
		}
		for i, tensor := range grad.Tensors() {
			for j, got := range tensor.Get() {
				const h = 1e-7
				x := tensors[i][j]
				tensors[i][j] = x + h
				above := plainLoss(tensors, steps, allTerms)
				tensors[i][j] = x - h
				want := (above - plainLoss(tensors, steps, allTerms)) / (2 * h)
				tensors[i][j] = x
				if !(math.Abs(float64(got)-want) < 1e-6) {
					t.Fatalf("%s: %s[%d] has derivative %g, and %g by differences", name, tensor.Name, j, got, want)
				}
			}
		}
	}
}

func TestHugeLogitsStayFinite(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 0))
	net, steps := randomNet(rng, 0.25), randomSteps(rng, 50, 0.3)
	for a := range shape.Actions {
		net.Head.B[a] = float32(a-3) * 1e12
	}
	for _, name := range ways {
		for _, k := range simd.Paths() {
			grad, sum := gradientOf(t, name, k, net, steps)
			if all := sum.policy + sum.entropy + sum.kl; !nn.Finite(grad.Params) || math.IsNaN(all*0) {
				t.Errorf("%s on %s: gradient finite: %t, metrics %+v", name, k.Name(), nn.Finite(grad.Params), sum)
			}
		}
	}
}

// update returns a learner after one update.
func update(t *testing.T, backend string, threads int, net *nn.Net, steps []sample, s Settings) (*Learner, error) {
	t.Helper()
	team := parallel.New(threads)
	defer team.Close()
	learner, err := NewLearner(optim.Machine{Kernels: simd.Paths()[0], Team: team}, backend, "adam", formulaOf(backend), net, nil)
	if err != nil {
		t.Fatal(err)
	}
	var batch []*rollout.Sample
	for _, step := range steps {
		batch = append(batch, step.Sample)
	}
	_, err = learner.Update(batch, s)
	return learner, err
}

func usualUpdate(t *testing.T, backend string, threads, steps int, scale float64) (*Learner, error) {
	t.Helper()
	rng := rand.New(rand.NewPCG(4, 0))
	return update(t, backend, threads, randomNet(rng, scale), randomSteps(rng, steps, 0.3), Settings{
		Loss: allTerms, MagnetRate: 0.1,
		Settings: optim.Settings{Epochs: 2, Minibatch: 1024, LearningRate: 0.01, Beta1: 0.9, Beta2: 0.99, MaxGradNorm: 0.5},
	})
}

func TestUpdateDoesNotDependOnThreads(t *testing.T) {
	for _, backend := range ways {
		for _, steps := range []int{1, 2100} {
			one, err1 := usualUpdate(t, backend, 1, steps, 0.25)
			three, err3 := usualUpdate(t, backend, 3, steps, 0.25)
			if err := errors.Join(err1, err3); err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(one.policy.Net.Params, three.policy.Net.Params) || slices.Equal(one.policy.Net.Params, one.magnet.Params) {
				t.Errorf("%s, %d steps: the weights differ, or did not move", backend, steps)
			}
		}
	}
}

func TestOverflowIsReported(t *testing.T) {
	for _, backend := range ways {
		if _, err := usualUpdate(t, backend, 1, 10, 1e15); !errors.Is(err, nn.ErrNotFinite) {
			t.Errorf("%s: %v", backend, err)
		}
	}
}

func TestWeightDecayShrinksWhatHasNoGradient(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 0))
	net := randomNet(rng, 0.25)
	before := net.Params[0] // of an input that is always 0
	if _, err := update(t, "simd", 1, net, randomSteps(rng, 20, 0), Settings{WeightDecay: 0.5, Settings: optim.Settings{Epochs: 2, Minibatch: 10, LearningRate: 0.01}}); err != nil {
		t.Fatal(err)
	}
	if got, want := float64(net.Params[0]/before), math.Pow(1-0.01*0.5, 4); math.Abs(got-want) > 1e-4 {
		t.Errorf("it shrank by the factor %g, want %g", got, want)
	}
}
