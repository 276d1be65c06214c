package cmd

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

func TestADescriptionPastALimitIsBadInput(t *testing.T) {
	testenv.Program(t, "node")
	t.Chdir(t.TempDir())
	for field, limit := range map[string]string{
		"players: 65":          "64",
		"observation: 1048577": "1048576",
		"actions: 32769":       "32768",
		`bots: Array.from({ length: 257 }, (_, i) => "b" + i)`: "256",
	} {
		writeText(t, "host.js", fmt.Sprintf(`process.stdin.on("data", () => console.log(JSON.stringify(
			[{ version: 1, id: "big", layout_version: 1, players: 2, observation: 1, actions: 2, %s }])));`, field))
		name, _, _ := strings.Cut(field, ":")
		trashgym(t, "games", "exec:node host.js").refuses(name, limit)
	}
}

func TestAnUnknownRuleIsLookedForInTheHelp(t *testing.T) {
	trashgym(t, "games", "trash", "--rule", "rounds=3").refuses(`"rounds" is not known`, `"hands"`)
	trashgym(t, "games", "trash", "--rule", "colour=3").refuses(`"colour" is not known` + "\n")
}
