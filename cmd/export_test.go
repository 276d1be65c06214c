package cmd

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/testkit/exporttest"
	"github.com/trashgym/trashgym/internal/testkit/modeltest"
	"github.com/trashgym/trashgym/internal/testkit/testenv"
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
		Rules    env.Rules
		Policy   policy.Info
		MaskType string `json:"mask_type"`
	}
	var cases []any
	exporttest.Folder{Dir: "a/b"}.Read(t, "manifest.json", &manifest)
	exporttest.Folder{Dir: "a/b"}.Read(t, "golden.json", &cases)
	if p := manifest.Policy; result.Game != "trash" || len(result.Files) != 3 || len(cases) != 7 ||
		manifest.Rules["preset"] != "locked" || manifest.Rules["players"] != "3" || p.Temperature != 0 || p.Slack == 0 || p.Strength != 0.25 {
		t.Errorf("%+v has %d cases and the manifest %+v", result, len(cases), manifest)
	}
	trashgym(t, "export", "my run", "--out", "my run").prints("100 cases", filepath.Join("my run", "policy.onnx"))
	few := trashgym(t, "export", "my run", "--out", "float", "--mask", "float", "--cases", "2")
	few.expect(0, few.stderr, []string{"2 cases leave"})
	exporttest.Folder{Dir: "float"}.Read(t, "manifest.json", &manifest)
	if manifest.MaskType != "float" {
		t.Errorf("the mask is %q", manifest.MaskType)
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

func TestExportOfAHostThatSendsJSON(t *testing.T) {
	testenv.Long(t)
	enterPick(t)
	trashgym(t, "train", "tiny.yaml", "--game", pick, "--steps", "400", "--out", "run").prints()
	trashgym(t, "export", "run", "--game", pick, "--out", "c", "--format", "onnx").refuses("write the rule for facts again")

	changed := trashgym(t, "export", "run", "--game", pick+" mango", "--out", "js", "--cases", "8")
	changed.expect(0, changed.stderr, []string{"the format is js", "facts that are new to it"})
	exporttest.Run(t, "js", "node", "check.mjs")
}

func TestExportedCasesSetWhatTheTrainedTablesSet(t *testing.T) {
	testenv.Long(t)
	if testing.Short() {
		t.Skip("it exports every shipped policy")
	}
	for _, game := range checkpoints.Games() {
		f := exporttest.Folder{Dir: t.TempDir()}
		exported := trashgym(t, "export", "trained", "--game", game, "--out", f.Dir).prints()
		var manifest struct {
			Policy policy.Info
			Tables []env.Rules
		}
		var cases []struct {
			View struct {
				Rules   json.RawMessage
				Layouts []any // Trash keeps the number of players only here
			}
			Observation []float32
		}
		f.Read(t, "manifest.json", &manifest)
		f.Read(t, "golden.json", &cases)
		if exported.prints(fmt.Sprintf("%s: %d cases", game, len(cases))); len(cases) < 100 || exported.stderr != "" {
			t.Errorf("%s has %d cases: %s", game, len(cases), exported.stderr)
		}
		tables, set := map[string]bool{}, make([]bool, len(cases[0].Observation))
		for _, c := range cases {
			tables[fmt.Sprint(string(c.View.Rules), len(c.View.Layouts))] = true
			for i, x := range c.Observation {
				set[i] = set[i] || x != 0
			}
		}
		if drawn := len(manifest.Policy.DrawnTables) > 0; len(tables) < len(manifest.Policy.Tables) || drawn == (len(tables) == len(manifest.Policy.Tables)) {
			t.Errorf("%s: the cases come from %d of %d tables", game, len(tables), len(manifest.Policy.Tables))
		}
		for _, rules := range manifest.Tables {
			g, err := env.New(game, rules)
			exporttest.Check(t, err)
			var chance env.Rand
			view, observation := g.NewView(), make([]float32, len(set))
			for range 100 {
				_, err := env.Playout(g.NewState(), view, &chance, func() {
					view.Encode(observation)
					for i, x := range observation {
						if x != 0 && !set[i] {
							t.Fatalf("%s: no case sets input %d, though play under %s does", game, i, rules)
						}
					}
				})
				exporttest.Check(t, err)
			}
		}
	}
}
