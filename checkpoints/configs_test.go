package checkpoints_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/checkpoints"
	"github.com/trashgym/trashgym/configs"
)

func TestEachPolicyHasItsConfigAndNeverMetTheExpert(t *testing.T) {
	for _, game := range checkpoints.Games() {
		p, err := checkpoints.Policy(game)
		if err != nil {
			t.Fatal(err)
		}
		file := game + ".yaml"
		c, err := configs.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		info := p.Info()
		if c.Steps != info.Steps || c.Seed != info.Seed || !slices.Equal(c.Net.Hidden, info.Hidden) || c.Init != "" || len(info.DrawnTables) == 0 {
			t.Errorf("%s does not describe %+v", file, info)
		}
		// A policy's file does not say how it was trained, and a game's own config may be retuned.
		text, err := os.ReadFile(file)
		if err != nil || !bytes.Contains(text, []byte("\noptimizer:")) || !bytes.Contains(text, []byte("\ncritic:")) {
			t.Errorf("%s leaves its optimiser or its critic to the game's own config: %v", file, err)
		}
		if slices.Contains(c.League.Opponents, "expert") {
			t.Errorf("%s trains against the expert", file)
		}
	}
}
