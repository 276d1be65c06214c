package console

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

// choice is a line of a menu.
type choice struct {
	number int // to type for it
	text   string
	action env.Action
}

// menu holds choices in the order of their numbers.
type menu []choice

var (
	endsInNumber = regexp.MustCompile(`(\d+)\W*$`)
	anyNumber    = regexp.MustCompile(`\d+`)
)

// ownNumber returns the number that a move is about, such as its slot. Its name tells whether it has one, and
// its text what the player knows it by: the name may count seats from the player's left.
func ownNumber(name, text string) (number int, ok bool) {
	named, shown := endsInNumber.FindStringSubmatch(name), anyNumber.FindAllString(text, -1)
	if named == nil || shown == nil {
		return 0, false
	}
	digits := named[1]
	if !slices.Contains(shown, digits) {
		digits = shown[len(shown)-1]
	}
	number, err := strconv.Atoi(digits)
	return number, err == nil
}

// menuOf numbers the legal moves. One about slot 8, or the card 8, gets the number 8 if that is free. The rest
// count from 1, past any number that is the name of a move.
func menuOf(spec env.Spec, view env.View, seat int) menu {
	var numbered, rest menu
	taken := map[int]bool{}
	for _, a := range env.AppendLegal(nil, view) {
		text := address(env.Describe(spec, view, a), seat, inEvents)
		if number, ok := ownNumber(spec.MoveName(view, a), text); ok && !taken[number] {
			taken[number] = true
			numbered = append(numbered, choice{number, text, a})
		} else {
			rest = append(rest, choice{0, text, a})
		}
	}
	next := 1
	for i := range rest {
		for taken[next] || slices.Contains(spec.Actions, strconv.Itoa(next)) {
			next++
		}
		rest[i].number = next
		next++
	}
	all := slices.Concat(numbered, rest)
	slices.SortFunc(all, func(a, b choice) int { return a.number - b.number })
	return all
}

// match returns the index of the choice that has this number or these words, or of the only one
// that ends in them, like "slot 7". Otherwise it returns -1.
func (m menu) match(line string) int {
	if n, err := strconv.Atoi(strings.TrimSuffix(line, ".")); err == nil {
		return slices.IndexFunc(m, func(c choice) bool { return c.number == n })
	}
	if i := slices.IndexFunc(m, func(c choice) bool { return input.Fold(c.text) == input.Fold(line) }); i >= 0 {
		return i
	}
	ending := " " + strings.ToLower(strings.Join(strings.Fields(line), " "))
	ends := func(c choice) bool { return strings.HasSuffix(strings.ToLower(c.text), ending) }
	if i := slices.IndexFunc(m, ends); i >= 0 && !slices.ContainsFunc(m[i+1:], ends) {
		return i
	}
	return -1
}
