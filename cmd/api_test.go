package cmd

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/training"
)

func TestWhatWasReleasedIsStillThere(t *testing.T) {
	const path = "testdata/api.txt"
	exported, others := goNames(t), slices.Concat(commandNames(newRoot()), settingNames(), servedNames(t))
	promised := strings.FieldsFunc(string(runFile(t, ".", path)), func(r rune) bool { return r == '\n' || r == '\r' })
	if gone := without(promised, slices.Concat(exported, others)); gone != "" {
		t.Fatalf("Programs written against a release must keep working (see CONTRIBUTING.md), but these are gone or changed:\n%s", gone)
	}
	manual := strings.Join(slices.Collect(maps.Values(pages(t))), "\n")
	due := slices.Concat(others, shownIn(manual, exported))
	if os.Getenv("UPDATE_GOLDEN") != "" {
		all := withReached(slices.Concat(promised, due, usedByGames(t, exported)), exported, manual)
		slices.Sort(all)
		if err := os.WriteFile(path, []byte(strings.Join(slices.Compact(all), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if added := without(due, promised); added != "" {
		t.Errorf("These are new, or new to the manual. If they are to be kept for good, test again with UPDATE_GOLDEN=1:\n%s", added)
	}
}

// without returns the lines of a that are not in b.
func without(a, b []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) }), "\n")
}

func commandNames(c *cobra.Command) []string {
	names := []string{"command " + c.CommandPath()}
	c.LocalFlags().VisitAll(func(f *pflag.Flag) {
		names = append(names, fmt.Sprintf("command %s --%s", c.CommandPath(), f.Name))
	})
	for _, sub := range c.Commands() {
		names = append(names, commandNames(sub)...)
	}
	return names
}

func settingNames() (names []string) {
	for _, k := range new(training.Config).Keys() {
		names = append(names, "config "+k.Name)
	}
	for _, id := range storedGames {
		d, _ := env.Lookup(id) // without it, its rules are gone
		for _, o := range d.Options() {
			names = append(names, fmt.Sprintf("rule %s %s=%s", id, o.Name, o.Default))
		}
	}
	return names
}

// servedNames reads the routes from the OpenAPI document, which the server's tests hold to the
// code, and the metrics from the source of the two packages that define them.
func servedNames(t *testing.T) (names []string) {
	var document struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal(runFile(t, "internal/server", "openapi.json"), &document); err != nil {
		t.Fatal(err)
	}
	for path, methods := range document.Paths {
		for method := range methods {
			if method != "parameters" {
				names = append(names, fmt.Sprintf("route %s %s", path, strings.ToUpper(method)))
			}
		}
	}
	for _, file := range []string{"metrics/families.go", "server/metrics.go"} {
		for _, m := range regexp.MustCompile(`"(trashgym_\w+)"`).FindAllSubmatch(runFile(t, "internal", filepath.FromSlash(file)), -1) {
			names = append(names, "metric "+string(m[1]))
		}
	}
	return names
}
