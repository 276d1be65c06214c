package report

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/training"
)

func (j *judgement) advise(advice string, args ...string) {
	j.Advice = advice
	j.Next = j.command(args...)
}

func (j *judgement) unfinished() bool { return j.run.last.Steps < j.run.config.Steps }

// withGame adds what a command needs to find a game that is another program.
func (j *judgement) withGame(args ...string) []string {
	if agents.IsCommand(j.run.config.Game) {
		return append(args, "--game", j.run.config.Game)
	}
	return args
}

func (j *judgement) resume(advice string, flags ...string) {
	args := append([]string{"train", "--resume", "--out", j.run.dir}, flags...)
	if j.run.config.Time > 0 {
		args = append(args, "--time", "0")
	}
	j.advise(advice, args...)
}

// trainOn asks for four times the steps. The learning rate then starts again from three quarters of its first
// value; with twice the steps it would start from half, and add only half as much learning again.
func (j *judgement) trainOn() {
	if j.unfinished() {
		j.resume("To train it for the rest of its steps:")
		return
	}
	j.resume("To train it further, which takes about three times as long as it has so far:",
		"--steps", fmt.Sprint(4*j.run.config.Steps))
}

func (j *judgement) measureAgain() {
	games := max(training.DefaultConfig("").Eval.FinalGames, 4*j.run.config.Eval.FinalGames)
	j.resume("To measure it in more games:", "--set", fmt.Sprint("eval.final_games=", games))
}

// remedy advises a new run with the settings that the causes call for, and reports whether there are any.
func (j *judgement) remedy() bool {
	var flags []string
	for _, cause := range j.Verdict.Causes {
		if cause.Remedy != "" {
			flags = append(flags, "--set", cause.Remedy)
		}
	}
	if flags != nil {
		j.advise("To start a new run with that changed:", slices.Concat(j.run.again(), flags)...)
	}
	return flags != nil
}

// again returns the arguments that train a new run with the same settings.
func (r run) again() []string {
	file := filepath.Join(r.dir, training.ConfigFile)
	if file[0] == '-' { // it would pass for a flag
		file = "." + string(filepath.Separator) + file
	}
	return []string{"train", file}
}
