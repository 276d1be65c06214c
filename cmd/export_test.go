package cmd

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/exporttest"
	"github.com/trashgym/trashgym/internal/modeltest"
)

func TestExport(t *testing.T) {
	t.Chdir(t.TempDir())
	modeltest.Write(t, "my run/policy.safetensors", "trash", env.Rules{"preset": "locked"})
	var result struct {
		Game  string
		Files []string
	}
	trashgym(t, "export", "my run@level=easy@temperature=0", "--out", "a/b", "--rule", "players=3", "--cases", "7", "--json").decode(&result)
	var manifest struct {
		Rules  env.Rules
		Policy policy.Info
	}
	var cases []any
	exporttest.Folder{Dir: "a/b"}.Read(t, "manifest.json", &manifest)
	exporttest.Folder{Dir: "a/b"}.Read(t, "golden.json", &cases)
	if p := manifest.Policy; result.Game != "trash" || len(result.Files) != 3 || len(cases) != 7 ||
		manifest.Rules["preset"] != "locked" || manifest.Rules["players"] != "3" || p.Temperature != 0 || p.RandomShare == 0 {
		t.Errorf("%+v has %d cases and the manifest %+v", result, len(cases), manifest)
	}
	trashgym(t, "export", "my run", "--out", "my run").prints("100 cases", filepath.Join("my run", "policy.onnx"))
	for _, game := range checkpoints.Games() {
		trashgym(t, "export", "trained", "--game", game, "--out", game).prints(game + ": 100 cases")
	}

	trashgym(t, "export", "my run", "--out", "a/b").refuses("policy.onnx exists already")
	trashgym(t, "export", "my run", "--out", "my run/policy.safetensors").refuses("is a file")
	trashgym(t, "export", "my run").refuses("--out")
	trashgym(t, "export", "my run", "--out", "c", "--game", "war").refuses("another game")
	trashgym(t, "export", "my run", "--out", "c", "--cases", "1M").refuses("--cases")
	trashgym(t, "export", "expert", "--out", "c").refuses("not a network")
	trashgym(t, "export", "exec:go version", "--out", "c").refuses("not a network")
	if _, err := os.Stat("c"); err == nil {
		t.Error("a refused export left its folder")
	}
}
