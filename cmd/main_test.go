package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trashgym/trashgym/internal/input"
)

// withProbe adds a command named probe for the length of a test.
func withProbe(t *testing.T, build func(c *cobra.Command)) {
	before := commands[groupAbout]
	t.Cleanup(func() { commands[groupAbout] = before })
	register(groupAbout, func() *cobra.Command {
		c := &cobra.Command{Use: "probe"}
		build(c)
		return c
	})
}

func TestExitStatus(t *testing.T) {
	var result error
	withProbe(t, func(c *cobra.Command) { c.RunE = func(*cobra.Command, []string) error { return result } })
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, test := range []struct {
		ctx    context.Context
		err    error
		status int
		says   string
	}{
		{t.Context(), nil, 0, ""},
		{t.Context(), errors.New("disk \x1b[2Jfull"), 1, `trashgym: disk \x1b[2Jfull`},
		{t.Context(), fmt.Errorf("file: %w", input.Errorf("no good")), 2, "file: no good"},
		{interrupted, nil, 130, "interrupted"},
		{interrupted, fmt.Errorf("playing: %w", context.Canceled), 130, "interrupted"},
		{interrupted, errors.New("could not save"), 130, "could not save\ntrashgym: interrupted"},
		{interrupted, input.Errorf("no game asked for a decision"), 130, "interrupted"},
	} {
		result = test.err
		o := trashgymWith(test.ctx, t, "", "probe")
		o.expect(test.status, o.stderr, []string{test.says})
	}
}

func TestInterruptedWorkDoesNotBlameTheInput(t *testing.T) {
	inStored(t)
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, line := range []string{
		"train --game kuhn", "eval --agents expert,simple", "tournament --agents expert,simple,random", "exploit run",
		"sweep sweep.yaml --out sweep", "review records/war.jsonl", "replay records/war.jsonl", "balance", "play",
		"export trained --out out", "report run",
	} {
		o := trashgymWith(interrupted, t, "", strings.Fields(line)...)
		o.expect(exitInterrupted, o.stderr, []string{"trashgym: interrupted"})
		if strings.Count(o.stderr, "trashgym: ") != 1 {
			t.Errorf("%s says:\n%s", line, o.stderr)
		}
	}
}

func TestBadCommandLines(t *testing.T) {
	trashgym(t, "gmaes").refuses(`unknown command "gmaes"`, "games")
	trashgym(t, "games", "--jsno").refuses(`flag "--jsno" is not known`, `nearest is "--json"`, "trashgym games --help")
	trashgym(t, "games", "-json").refuses(`flag "-json" is not known`, `nearest is "--json"`)
	trashgym(t, "games", "--rule").refuses("--rule")
	trashgym(t, "games", "--rule", "players").refuses("--rule:", "key=value")
	trashgym(t, "help", "gmaes").refuses(`unknown command "gmaes"`)
	trashgym(t, "completion", "bsah").refuses(`unknown command "bsah"`)
	trashgym(t, "version", "extra").refuses("extra")
	trashgym(t, "version", "--log-level", "loud").refuses("--log-level", "debug, info, warn, error")
}

func TestSharedFlags(t *testing.T) {
	withProbe(t, func(c *cobra.Command) {
		games, seed, threads := 10, uint64(1), 0
		countFlag(c, &games, "games", 1, 1e9, "")
		seedFlag(c, &seed)
		threadsFlag(c, &threads)
		c.RunE = func(c *cobra.Command, _ []string) error {
			newLogger(c).Debug("detail")
			newLogger(c).Warn("careful")
			_, err := fmt.Fprintln(c.OutOrStdout(), games, seed, threads)
			return err
		}
	})
	trashgym(t, "probe", "--games", "2M", "--seed", "18446744073709551615", "--threads", "3").prints("2000000 18446744073709551615 3")
	trashgym(t, "probe", "--games", "0").refuses("--games", "from 1 to")
	if o := trashgym(t, "probe").prints("10 1 "); strings.Contains(o.stderr, "detail") || !strings.Contains(o.stderr, "msg=careful") {
		t.Errorf("default log: %s", o.stderr)
	}
	if o := trashgym(t, "probe", "--log-level", "Debug", "--log-format", "JSON"); !strings.Contains(o.stderr, `"msg":"detail"`) {
		t.Errorf("JSON log: %s", o.stderr)
	}
	t.Setenv("TRASHGYM_SEED", "7")
	trashgym(t, "probe").prints("10 7 ")
	trashgym(t, "probe", "--seed", "8").prints("10 8 ")
	t.Setenv("TRASHGYM_THREADS", "many")
	trashgym(t, "probe").refuses("TRASHGYM_THREADS", "not a number")
}

func TestNoRepeatedFlagIsDroppedInSilence(t *testing.T) {
	warnings := func(command *cobra.Command, args ...string) string {
		var log strings.Builder
		command.SetErr(&log)
		warnOfRepeats(command, args)
		return log.String()
	}
	gathering := []string{"agents", "allow-host", "cors", "imitate", "opponent", "variant"}
	for _, c := range newRoot().Commands() {
		c.InheritedFlags() // which adds them to its own
		c.Flags().VisitAll(func(f *pflag.Flag) {
			said := warnings(c, "--"+f.Name+"=a=1", "--"+f.Name+"=a=2")
			if said == "" && !slices.Contains(gathering, f.Name) || strings.Contains(said, "a=") {
				t.Errorf("%s with --%s twice says %q", c.Name(), f.Name, said)
			}
		})
	}

	withProbe(t, func(c *cobra.Command) {
		c.RunE = func(*cobra.Command, []string) error { return nil }
		new(configFlags).add(c)
	})
	train := func(flags string) outcome { return trashgym(t, strings.Fields("probe "+flags)...) }
	train("--steps 1k --steps 2k").warns("--steps has no effect, since a later --steps replaces it")
	train("--steps 1k --set Steps=2k").warns("--steps has no effect, since a later --set Steps replaces it")
	train("--set rules.slots=4 --rule slots=5").warns("--set rules.slots has no effect")
	train("--set league.opponents=simple --opponent expert").warns("--set league.opponents has no effect")
	sound := train("--steps 1k --steps 1k --rule slots=4 --rule players=3 --opponent simple --opponent expert")
	if sound.prints().stderr != "" {
		t.Errorf("nothing is dropped, yet it says %s", sound.stderr)
	}
}

func TestEveryCommandHasHelp(t *testing.T) {
	overview := trashgym(t).prints(string(groupAbout))
	for _, c := range newRoot().Commands() {
		if c.Short == "" || c.Args == nil || !strings.Contains(c.Example, "trashgym "+c.Name()) {
			t.Errorf("%s needs Short, Args and an Example", c.Name())
		}
		overview.prints(c.Short)
		trashgym(t, c.Name(), "--help").prints("Examples:")
		trashgym(t, "help", c.Name()).prints("Examples:")
	}
}

func TestVersion(t *testing.T) {
	var build struct{ Version string }
	trashgym(t, "version", "--json").decode(&build)
	trashgym(t, "version").prints("trashgym " + build.Version + " (go")
	trashgym(t, "--version").prints("trashgym " + build.Version + "\n")
}
