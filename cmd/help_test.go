package cmd

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestHelpListsANewcomersFlagsFirst(t *testing.T) {
	root := newRoot()
	train, _, _ := root.Find([]string{"train"})
	_, rest, _ := strings.Cut(train.UsageString(), mainHeading)
	for _, next := range []string{"--game ", "--steps ", advancedHeading, "--set ", clusterHeading, "--nats "} {
		var found bool
		if _, rest, found = strings.Cut(rest, next); !found {
			t.Fatalf("%q is missing or out of order in\n%s", next, train.UsageString())
		}
	}
	for _, c := range root.Commands() {
		c.Flags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(c.UsageString(), "  --"+f.Name+" ") && f.Shorthand == "" {
				t.Errorf("the help of %s leaves out --%s", c.Name(), f.Name)
			}
		})
	}
	for _, name := range advancedFlags {
		if !slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Flag(name) != nil }) {
			t.Errorf("no command has --%s", name)
		}
	}
}
