package training

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// YAML returns a commented config file that holds every setting of c.
func (c *Config) YAML() []byte {
	var text strings.Builder
	group := ""
	for _, k := range c.Keys() {
		name, indent := k.Name, ""
		if head, rest, ok := strings.Cut(name, "."); ok {
			if head != group {
				fmt.Fprintf(&text, "\n%s:\n", head)
			}
			group, name, indent = head, rest, "  "
		}
		value := scalar(k.Value)
		switch k.Name {
		case "net.hidden":
			value = list(input.List(k.Value))
		case "league.opponents":
			value = list(c.League.Opponents)
		}
		fmt.Fprintf(&text, "%s%s: %s # %s\n", indent, name, value, k.Help)
	}
	if tables := c.tables(); len(tables) == 1 {
		fmt.Fprintf(&text, "\nrules: %s\n", mapping(tables[0]))
	} else {
		text.WriteString("\ntables:\n")
		for _, rules := range tables {
			fmt.Fprintf(&text, "  - %s\n", mapping(rules))
		}
	}
	return []byte(text.String())
}

var plain = regexp.MustCompile(`^[a-z0-9][a-z0-9_.+-]*$`)

// scalar quotes s unless that is plainly needless. YAML reads every escape that Go writes.
func scalar(s string) string {
	if plain.MatchString(s) && s != "null" {
		return s
	}
	return strconv.Quote(s)
}

func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = scalar(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func mapping(rules env.Rules) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(rules)) {
		pairs = append(pairs, scalar(key)+": "+scalar(rules[key]))
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
