//go:build bindings && linux

package training

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/agents/bots"
	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/internal/testkit/gametest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

var neonFolder = flag.String("neon-folder", "", "be the Arm half of TestAPolicyTrainedOnNEONPlaysAlikeOnX86, and write here")

// conduct is how a policy plays on this processor.
type conduct struct {
	Outputs []float64 // the probabilities and the value of each of some views
	Wins    float64   // its share of 2,000 games against random
}

func observe(t *testing.T, file string) (c conduct) {
	t.Helper()
	p, g := must(policy.Load(file)), gametest.New(t, "trash", "preset=locked")
	for _, v := range must(env.SampleViews(g, 500)) {
		probabilities := make([]float64, len(g.Spec().Actions))
		value := must(p.Evaluate(probabilities, v))
		c.Outputs = append(append(c.Outputs, probabilities...), value)
	}
	c.Wins = gametest.Play(t, g, 2000, 1, p, must(bots.New("trash", "random"))).FirstWins.Value()
	return c
}

// The test runs itself under qemu-user, to train the policy and to play it there.
func TestAPolicyTrainedOnNEONPlaysAlikeOnX86(t *testing.T) {
	const report = "conduct.json"
	if *neonFolder != "" {
		c := small(t, "steps=30k", "ppo.batch=1024", "ppo.minibatch=512", "ppo.learning_rate=0.02", "net.hidden=32,16", "optimizer=soap", "critic.hidden=8")
		c.Rules = env.Rules{"preset": "locked"}
		played := observe(t, train(t, c, Options{Dir: *neonFolder}).Policy)
		if err := os.WriteFile(filepath.Join(*neonFolder, report), must(json.Marshal(played)), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	if runtime.GOARCH != "amd64" {
		t.Skip("this is no x86 processor")
	}
	dir := t.TempDir()
	arm := exec.CommandContext(t.Context(), "go", "test", "-tags=bindings", "-vet=off", "-exec", testenv.Program(t, "qemu-aarch64"),
		"-run", t.Name(), ".", "-args", "-neon-folder", dir)
	arm.Env = append(os.Environ(), "CGO_ENABLED=0", "GOARCH=arm64", simd.Variable+"=neon")
	if out, err := arm.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var there conduct
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, report))), &there); err != nil {
		t.Fatal(err)
	}
	here := observe(t, filepath.Join(dir, PolicyFile))
	if !slices.EqualFunc(here.Outputs, there.Outputs, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
		t.Error("the probabilities or the values differ")
	}
	// A new network wins half of its games, and the simple bot 0.62. Rounding may turn a game or two.
	t.Logf("it wins %.4f on NEON and %.4f here", there.Wins, here.Wins)
	if here.Wins < 0.56 || math.Abs(here.Wins-there.Wins) > 0.001 {
		t.Error("it has not learnt, or it plays otherwise")
	}
}
