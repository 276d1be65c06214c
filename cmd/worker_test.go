//go:build unix

package cmd

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/loopback"
	"github.com/trashgym/trashgym/training"
)

// embeddedWithWorker starts a worker process, and returns the flags of a server for it to join.
func embeddedWithWorker(t *testing.T) []string {
	free, err := loopback.Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	_ = free.Close()
	startChild(t, "worker", "--nats", address, "--threads", "1", "--log-level", "error")
	return []string{"--nats", "embedded", "--nats-listen", address}
}

func TestAClusterGivesTheLocalResults(t *testing.T) {
	const token = "s3cret"
	t.Setenv("TRASHGYM_NATS_TOKEN", token+"\n") // as from a Kubernetes secret that was made from a file
	nats := embeddedWithWorker(t)
	t.Setenv("TRASHGYM_NATS_TOKEN", token)
	runs := []string{t.TempDir(), t.TempDir()}
	train := strings.Fields("train --game toss --steps 2000 --set ppo.batch=512 --set ppo.minibatch=256 --set net.hidden=16 " +
		"--set eval.points=0 --set eval.final_games=0 --log-level debug --out")
	trashgym(t, append(train, runs[0])...).prints()
	remote := trashgym(t, append(append(train, runs[1]), nats...)...).prints()
	if !strings.Contains(remote.stderr, "trashgym worker --nats nats://"+nats[3]) {
		t.Errorf("the address for workers is missing:\n%s", remote.stderr)
	}
	for _, name := range []string{training.PolicyFile, training.ConfigFile} {
		want, _ := os.ReadFile(filepath.Join(runs[0], name))
		if got, err := os.ReadFile(filepath.Join(runs[1], name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs from the local one: %v", name, err)
		}
	}

	for _, args := range [][]string{
		{"eval", "--precision", "0.1", "--agents", runs[1] + ",random"},
		{"tournament", "--games", "20", "--agents", runs[1] + ",random,simple"},
	} {
		got, want := trashgym(t, append(args, nats...)...).prints(), trashgym(t, args...).prints()
		if got.stdout != want.stdout {
			t.Errorf("on the cluster:\n%s\nlocally:\n%s", got.stdout, want.stdout)
		}
		remote.stderr += got.stderr
	}
	if strings.Contains(remote.stderr+remote.stdout, token) {
		t.Error("the token was printed")
	}
}

func TestAClusterGivesTheLocalSweep(t *testing.T) {
	plan := filepath.Join(t.TempDir(), "plan.yaml")
	write := func(config string) {
		text := "config: {game: kuhn, steps: 500, net.hidden: 8, ppo.batch: 250, ppo.minibatch: 50, eval.final_games: 0" + config +
			"}\nseeds: [1, 2]\nrank: {by: exploitability}\nvary: {ppo.learning_rate: [1e-3, 1e-2]}"
		if err := os.WriteFile(plan, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	sweep := func(flags ...string) outcome {
		t.Chdir(t.TempDir())
		return trashgym(t, append([]string{"sweep", plan, "--json"}, flags...)...)
	}
	write("")
	if got, want := sweep(embeddedWithWorker(t)...).prints(), sweep().prints(); got.stdout != want.stdout {
		t.Errorf("on the cluster:\n%s\nlocally:\n%s", got.stdout, want.stdout)
	}
	write(", league.opponents: ['exec:true']")
	sweep("--nats", "embedded").refuses("exec:true", "only built-in agents")
}

func TestWorkersPriceMovesAlike(t *testing.T) {
	t.Chdir(t.TempDir())
	line(t, "eval --game war --agents random,simple --games 2 --record games.jsonl").prints()
	nats := embeddedWithWorker(t)
	for _, command := range []string{
		"review games.jsonl --number 1 --worlds 8 --json", "balance --game leduc --cards card --games 80 --sample 40 --json",
	} {
		if here, there := line(t, command).prints(), line(t, command, nats...).prints(); here.stdout != there.stdout {
			t.Errorf("%s gives\n%s\nand on a cluster\n%s", command, here.stdout, there.stdout)
		}
	}
}

func TestNATSFlagsAreChecked(t *testing.T) {
	trashgym(t, "worker").refuses("--nats URL")
	trashgym(t, "eval", "--agents", "random,simple", "--nats-token", "a").refuses("--nats-token needs --nats")
	trashgym(t, "eval", "--agents", "random,exec:true", "--nats", "embedded").refuses("exec:true", "cannot be used with --nats")
	trashgym(t, "train", "--set", "league.opponents=exec:true", "--nats", "embedded", "--out", t.TempDir()).refuses("exec:true", "--nats")
}
