package cmd

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"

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
		{interrupted, errors.New("could not save"), 130, "could not save"},
	} {
		result = test.err
		o := trashgymWith(test.ctx, t, "", "probe")
		o.expect(test.status, o.stderr, []string{test.says})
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
