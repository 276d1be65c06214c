package cmd

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

const module = "github.com/trashgym/trashgym/"

func under(path, folder string) bool { return strings.HasPrefix(path+"/", module+folder+"/") }

func TestImportDirection(t *testing.T) {
	layers := []string{"internal", "env", "agents", "training", "configs", "export", "analysis", "cmd"} // each may use only those before it
	layer := func(path string) int { return slices.IndexFunc(layers, func(l string) bool { return under(path, l) }) }
	// A front end embeds env, the games and agents/policy, so they do without these.
	heavy := []string{"github.com/spf13/viper", "github.com/nats-io/", "github.com/prometheus/", "gorgonia.org/", module + "checkpoints"}

	list := exec.Command(testenv.Program(t, "go"), "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...")
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), module+"env/trash ") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		pkg := paths[0]
		if under(pkg, "internal/testkit") {
			continue
		}
		carrier := under(pkg, "training/internal/rollout") || under(pkg, "cmd/internal/cluster")
		light := under(pkg, "env") || under(pkg, "agents/policy")
		for _, dep := range paths[1:] {
			if layer(pkg) >= 0 && layer(dep) > layer(pkg) {
				t.Errorf("%s depends on %s, against the order %v", pkg, dep, layers)
			}
			if carrier && (under(dep, "training/internal/ppo") || under(dep, "training/internal/fit")) {
				t.Errorf("%s must know no algorithm, but depends on %s", pkg, dep)
			}
			if under(pkg, "training") && strings.HasPrefix(dep, "gonum.org/v1/plot") {
				t.Errorf("%s depends on %s, but drawing is for the commands", pkg, dep)
			}
			if light && slices.ContainsFunc(heavy, func(prefix string) bool { return strings.HasPrefix(dep, prefix) }) {
				t.Errorf("%s must stay light, but depends on %s", pkg, dep)
			}
		}
	}
}

func TestTheArchitectureMapsEveryPackage(t *testing.T) {
	out, err := exec.Command(testenv.Program(t, "go"), "list", "-f", "{{if .GoFiles}}{{.ImportPath}}{{end}}", module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	page := string(runFile(t, "../docs", "architecture.md"))
	for pkg := range strings.FieldsSeq(string(out)) {
		if name := path.Base(pkg) + "`"; !strings.Contains(page, "`"+name) && !strings.Contains(page, "/"+name) {
			t.Errorf("it leaves out %s", pkg)
		}
	}
}

// All else asks a game for its abilities, and so takes a hosted one as it takes any other.
func TestOnlyTheAgentsKnowTheEngine(t *testing.T) {
	list := exec.Command(testenv.Program(t, "go"), "list", "-f", `{{.ImportPath}} {{join .Imports " "}} `, module+"...")
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var importers []string
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, " "+module+"env/engine ") {
			importers = append(importers, strings.Fields(line)[0])
		}
	}
	if !slices.Equal(importers, []string{module + "agents"}) {
		t.Errorf("env/engine is imported by %v", importers)
	}
}
