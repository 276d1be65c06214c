package cmd

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// These functions choose, from the lines of goNames, those that CONTRIBUTING.md promises.

var (
	qualified = regexp.MustCompile(`\b[a-z]+\.[A-Z]\w*`) // like policy.Load
	selected  = regexp.MustCompile("[.`]([A-Z]\\w*)")    // like the Act of p.Act
)

// nameOf splits "go agents/policy.Policy.Act ..." into "policy.Policy" and "Act".
func nameOf(line string) (name, member string) {
	parts := append(strings.Split(path.Base(strings.Fields(line)[1]), "."), "", "")
	return parts[0] + "." + parts[1], parts[2]
}

func matches(pattern *regexp.Regexp, text string) map[string]bool {
	found := map[string]bool{}
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		found[m[len(m)-1]] = true
	}
	return found
}

// shownIn returns the functions, types, constants and variables that the text names with their package.
func shownIn(text string, exported []string) []string {
	shown := matches(qualified, text)
	return slices.DeleteFunc(slices.Clone(exported), func(line string) bool {
		name, member := nameOf(line)
		return member != "" || !shown[name]
	})
}

// usedByGames returns what the built-in games, their helpers and their tests use of env and envtest.
func usedByGames(t *testing.T, exported []string) []string {
	var source strings.Builder
	for _, pattern := range []string{"../env/*/*.go", "../env/internal/*/*.go", "../internal/testkit/gametest/*.go"} {
		files, err := filepath.Glob(pattern)
		if err != nil || len(files) == 0 {
			t.Fatalf("%s matches %d files: %v", pattern, len(files), err)
		}
		for _, file := range files {
			if pkg := filepath.Base(filepath.Dir(file)); pkg != "engine" && pkg != "facts" { // which are no games
				source.Write(runFile(t, ".", file))
			}
		}
	}
	ofEnv := slices.DeleteFunc(slices.Clone(exported), func(line string) bool {
		return !strings.HasPrefix(line, "go env.") && !strings.HasPrefix(line, "go env/envtest.")
	})
	return withReached(shownIn(source.String(), ofEnv), ofEnv, source.String())
}

// withReached adds to lines the types that they mention, with their fields and constants and the
// methods that the text names, and then what those mention in turn. It leaves out what needs a
// private type, which no user can name.
func withReached(lines, exported []string, text string) []string {
	named := matches(selected, strings.ReplaceAll(text, "env.", "")) // env.Env names no method
	for before := 0; before < len(lines); {
		before = len(lines)
		reached := matches(qualified, strings.Join(lines, "\n"))
		for _, line := range exported {
			name, member := nameOf(line)
			words := strings.Fields(line)
			isMethod := member != "" && words[2] != "field"
			pkg, _, _ := strings.Cut(name, ".")
			isValue := words[2] == "const" && reached[words[3]] && strings.HasPrefix(words[3], pkg+".")
			isPart := reached[name] && (!isMethod || named[member]) && !strings.Contains(line, "internal/")
			if (isValue || isPart) && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func TestThePromiseFollowsTheManual(t *testing.T) {
	promised := []string{
		"go a/shop.Open func() *shop.Till",
		"go a/shop.Till type struct",
		"go a/shop.Till.Coin field shop.Coin",
		"go a/shop.Till.Ring pointer method func()",
		"go a/shop.Coin type uint8",
		"go a/shop.Penny const shop.Coin = 1",
	}
	exported := append([]string{
		"go a/shop.Close func()",
		"go a/shop.Till.Audit pointer method func() shop.Ledger",
		"go a/shop.Till.Lock field internal/safe.Lock",
		"go a/shop.Ledger type struct",
	}, promised...)
	const manual = "Call `shop.Open`, and then `Ring`."
	got := withReached(shownIn(manual, exported), exported, manual)
	if extra, missing := without(got, promised), without(promised, got); extra+missing != "" {
		t.Errorf("promised in excess:\n%s\nnot promised:\n%s", extra, missing)
	}
}
