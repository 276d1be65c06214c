package input

import (
	"slices"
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

// Suggest ends a message about the unknown name s: it gives a valid name that s could be a slip
// for, and all of them if they are few. A far name is left out, since it may mean something else.
func Suggest(s string, valid []string) (hint string) {
	const few, longest = 12, 100
	typed := Fold(s[:min(len(s), longest)])
	typedLast := lastPart(typed)
	least := 2*min(max(1, len(typedLast)/3), 3) + 2
	for _, v := range valid {
		// A dotted key is often typed without its group, or under another. That costs half a slip.
		if d := min(2*slips(typed, Fold(v)), 1+2*slips(typedLast, lastPart(Fold(v)))); d < least {
			hint, least = "; the nearest is "+Quote(v), d
		}
	}
	if len(valid) > 0 && len(valid) <= few {
		hint += " (valid: " + strings.Join(valid, ", ") + ")"
	}
	return hint
}

func lastPart(key string) string { return key[strings.LastIndex(key, ".")+1:] }

// slips counts the edits between two names. Two letters in each other's place are one.
func slips(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return d
}

// List splits "a, b", "[a b]" and the like into their items, without quotes.
func List(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(`,[]()"'`, r)
	})
}
