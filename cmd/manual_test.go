package cmd

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
)

var (
	fenced     = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	inlineCode = regexp.MustCompile("`([^`\n]+)`")
	// A command line may follow a prompt or variables, and ends at a comment, a pipe or a redirection.
	typedCommand = regexp.MustCompile(`(?m)^\s*(?:\$ )?(?:\w+=\S* )*(?:go run \./cmd/|\./)?trashgym (.*?)(?:\s+(?:[#|>&<]|2>).*)?$`)
)

// pages returns the text of every Markdown file of the repository, by path.
func pages(t *testing.T) map[string]string {
	all := map[string]string{}
	err := filepath.WalkDir("..", func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.IsDir() && path != ".." && (e.Name()[0] == '.' || slices.Contains([]string{"node_modules", "dist", "build", "runs"}, e.Name())):
			return fs.SkipDir
		case filepath.Ext(path) == ".md":
			all[path] = string(runFile(t, ".", path))
		}
		return nil
	})
	if err != nil || len(all) < 10 {
		t.Fatalf("%d pages: %v", len(all), err)
	}
	return all
}

func TestTheManualsCommandLinesParse(t *testing.T) {
	lines := 0
	for path, text := range pages(t) {
		check := func(code string, whole bool) {
			for _, m := range typedCommand.FindAllStringSubmatch(strings.ReplaceAll(code, "\\\n", " "), -1) {
				if m[1] == "policy" { // the name of a format
					continue
				}
				lines++
				if err := parseCommandLine(m[1], whole); err != nil {
					t.Errorf("%s: trashgym %s: %v", path, m[1], err)
				}
			}
		}
		for _, m := range fenced.FindAllStringSubmatch(text, -1) {
			if m[1] != "text" { // which is output
				check(m[2], m[1] == "sh")
			}
		}
		for _, m := range inlineCode.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			check(m[1], false)
		}
	}
	if lines < 30 {
		t.Errorf("only %d command lines were found", lines)
	}
}

// parseCommandLine checks the names of the command and its flags. If the line is whole, and no
// outline with placeholders, it checks the flags' values and the number of arguments too.
func parseCommandLine(line string, whole bool) error {
	words, err := input.Words(line)
	if err != nil {
		return err
	}
	root := newRoot()
	addBuiltIns(root)
	c, rest, err := root.Find(words)
	if err != nil {
		return err
	}
	c.InitDefaultHelpFlag()
	c.InitDefaultVersionFlag()
	if whole {
		if err := c.ParseFlags(rest); err != nil || c.Flag("help").Changed {
			return err
		}
		return c.ValidateArgs(c.Flags().Args())
	}
	for _, word := range rest {
		word, _, _ = strings.Cut(strings.Trim(word, "[]"), "=")
		if name, isFlag := strings.CutPrefix(word, "--"); isFlag && c.Flag(name) == nil {
			return fmt.Errorf("there is no flag %s", word)
		}
	}
	return nil
}
