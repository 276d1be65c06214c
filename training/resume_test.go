package training

import (
	"strings"
	"testing"
)

func TestARunDoesNotGoOnUnderOtherRules(t *testing.T) {
	dir := t.TempDir()
	train(t, small(t), Options{Dir: dir})
	tr := must(newTrainer(t.Context(), small(t), Options{Dir: dir, Resume: true}))
	defer tr.close() //nolint:errcheck // nothing is kept
	saved := must(ReadSaved(dir))
	*saved.header.RulesVersion++
	if _, err := tr.restore(saved); err == nil || !strings.Contains(err.Error(), "of the rules of trash") {
		t.Errorf("got %v", err)
	}
}

func TestAKeyThatARunLacksIsNotTakenFromTheDefaults(t *testing.T) {
	dir := t.TempDir()
	train(t, small(t), Options{Dir: dir})
	f := must(ReadSaved(dir)).file
	f.Metadata["run"] = strings.Replace(f.Metadata["run"], `"ppo.entropy":"0.04",`, "", 1)
	var older Saved
	if err := older.decode(must(resumeFormat.Encode(f)), dir); err != nil || older.Config.PPO.Entropy != 0 || older.Config.PPO.Batch != 600 {
		t.Errorf("got %+v, %v", older.Config, err)
	}
}
