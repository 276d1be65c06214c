package cmd

import (
	"strings"
	"testing"
)

func TestEnvSeatsItsOpponents(t *testing.T) {
	for flags, want := range map[string]string{
		"--game kuhn":                         `"id":"kuhn","players":2`,
		"--game war --rule players=5":         `"id":"war","players":5`,
		"--opponent simple --seat 1":          `"id":"trash","players":2`,
		"--opponent simple --rule players=4":  `"players":4`,
		"--opponent simple --opponent random": `"players":3`,
	} {
		trashgym(t, strings.Fields("env "+flags)...).prints(`{"protocol":"trashgym-env","protocol_version":1,`, want)
	}
}

func TestEnvRefuses(t *testing.T) {
	for flags, want := range map[string]string{
		"--seat 0":                   "needs an --opponent",
		"--opponent simple --seat 2": "the seats are 0 to 1",
		"--opponent smple":           "simple",
		"--illegal ignore":           "forfeit",
		"--opponent simple --opponent simple --rule players=4": "players=4 does not fit",
	} {
		trashgym(t, strings.Fields("env "+flags)...).refuses(want)
	}
	typed := trashgymWith(t.Context(), t, "hello, table\n", "env")
	typed.expect(exitBadInput, typed.stderr, []string{"a request has operation"})
}
