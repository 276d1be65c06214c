package cmd

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/internal/input"
)

// parsed is a flag whose value a function reads and stores.
type parsed struct {
	text, kind string
	parse      func(text string) error
}

func (p *parsed) String() string { return p.text }
func (p *parsed) Type() string   { return p.kind }

func (p *parsed) Set(text string) error {
	p.text = text
	return p.parse(text)
}

// parsedFlag adds a flag that calls parse each time it is given. Help shows kind after the flag's
// name, and def as its default unless that is empty.
func parsedFlag(c *cobra.Command, name, kind, def, help string, parse func(text string) error) {
	c.Flags().Var(&parsed{text: def, kind: kind, parse: parse}, name, help)
	completeFlag(c, name, cobra.NoFileCompletions)
}

// countFlag adds a flag for a whole number from low to high, typed like 2000000, 2e6 or 2M.
// What dst holds is the default.
func countFlag[T int | int64](c *cobra.Command, dst *T, name string, low, high T, help string) {
	parsedFlag(c, name, "N", fmt.Sprint(*dst), help, func(text string) (err error) {
		*dst, err = input.Int(text, low, high)
		return err
	})
}

// choiceFlag adds a flag that takes one of a few names. What dst holds is the default.
func choiceFlag(c *cobra.Command, dst *string, name string, choices []string, help string) {
	value := &parsed{text: *dst, kind: "NAME"}
	value.parse = func(text string) error {
		i, err := input.Choice(text, choices)
		*dst, value.text = choices[i], choices[i]
		return err
	}
	c.Flags().Var(value, name, help+": "+strings.Join(choices, ", "))
	completeFlag(c, name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// seedFlag adds --seed. What dst holds is the default.
func seedFlag(c *cobra.Command, dst *uint64) {
	parsedFlag(c, "seed", "N", strconv.FormatUint(*dst, 10), "the seed that fixes all chance", func(text string) (err error) {
		*dst, err = input.Seed(text)
		return err
	})
	allowVariable(c.Flags(), "seed")
}

// threadsFlag adds --threads. It leaves dst at 1 or more: by default, the number of cores.
func threadsFlag(c *cobra.Command, dst *int) {
	const most = 4096
	cores := runtime.GOMAXPROCS(0)
	*dst = cores
	parsedFlag(c, "threads", "N", "", "cores to use (default all); results do not depend on it", func(text string) (err error) {
		if *dst, err = input.Int(text, 0, most); *dst == 0 {
			*dst = cores
		}
		return err
	})
	allowVariable(c.Flags(), "threads")
}

// jsonFlag adds --json.
func jsonFlag(c *cobra.Command, dst *bool) {
	c.Flags().BoolVar(dst, "json", false, "print the result as one JSON value")
}

// cutPair splits "key=value" at its first equals sign.
func cutPair(text string) (key, value string, err error) {
	key, value, ok := strings.Cut(text, "=")
	if key = strings.TrimSpace(key); !ok || key == "" {
		return "", "", input.Errorf("%s is not of the form key=value", input.Quote(text))
	}
	return key, value, nil
}
