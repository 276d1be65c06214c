package input

import (
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Fold reduces a name to what tells it from others: "King-Redraw" and "king_redraw" fold alike.
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// Choice returns the index of the choice that s names.
func Choice(s string, choices []string) (int, error) {
	folded := Fold(s)
	for i, c := range choices {
		if Fold(c) == folded {
			return i, nil
		}
	}
	return 0, Errorf("%s is not known%s", Quote(s), Suggest(s, choices))
}

// Suggest ends a message about the unknown name s: it gives the nearest valid name, and all of
// them if they are few.
func Suggest(s string, valid []string) string {
	const few, longest = 12, 100
	if len(valid) == 0 {
		return ""
	}
	folded := Fold(s[:min(len(s), longest)])
	nearest, least := "", 0
	for i, v := range valid {
		d := levenshtein.ComputeDistance(folded, Fold(v))
		// A dotted key is often typed without its group.
		if _, last, ok := strings.Cut(v, "."); ok {
			d = min(d, 1+levenshtein.ComputeDistance(folded, Fold(last)))
		}
		if i == 0 || d < least {
			nearest, least = v, d
		}
	}
	hint := "; the nearest is " + Quote(nearest)
	if len(valid) <= few {
		hint += " (valid: " + strings.Join(valid, ", ") + ")"
	}
	return hint
}

// List splits "a, b", "[a b]" and the like into their items, without quotes.
func List(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`,[]()"'`, r)
	})
}
