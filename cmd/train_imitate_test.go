package cmd

import (
	"os"
	"strings"
	"testing"
)

func TestImitateTakesSeveralFilesAndAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	trashgym(t, strings.Fields("eval --agents simple,simple --games 2 --record games.jsonl")...).prints()
	lines := trashgym(t, "replay", "games.jsonl", "--decisions").prints().stdout
	if err := os.Mkdir("moves", 0o755); err != nil {
		t.Fatal(err)
	}
	writeText(t, "moves/a.jsonl", lines)
	writeText(t, "moves/b.jsonl", lines)
	imitate := func(more ...string) []string { return append(tinyTrain("--steps", "100"), more...) }

	trashgym(t, imitate("--imitate", "absent.jsonl", "--imitate", "moves/b.jsonl")...).refuses("absent.jsonl")
	trashgym(t, imitate("--imitate", "simple", "--imitate", "random")...).refuses("one agent")
	trashgym(t, imitate("--imitate", "exec:bot", "--imitate", "moves")...).refuses("one agent")
	trashgym(t, imitate("--imitate", "moves", "--out", "copy")...).prints("drawn from the file")
	if config := string(runFile(t, "copy", "config.yaml")); !strings.Contains(config, "a.jsonl") || !strings.Contains(config, "b.jsonl") {
		t.Errorf("the run's config is:\n%s", config)
	}
	trashgym(t, "train", "--resume", "--out", "copy", "--steps", "200").prints("200 steps")
}
