package console

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/env"
)

var (
	// Events are in the past tense, where only "was" changes with its subject. A view's text may
	// have any verb, and uses bare names as labels, so less of it can be changed.
	inEvents = regexp.MustCompile(`\bSeat (\d+)\b('s| was\b)?`)
	inViews  = regexp.MustCompile(`\bSeat (\d+)('s| is\b)`)
	yourself = map[string]string{"": "you", "'s": "your", " was": "you were", " is": "you are"}
	onItself = regexp.MustCompile(`^(Seat (\d+) .* (?:on|at|to|with|for) )Seat (\d+)\.$`)
	opening  = regexp.MustCompile(`(?m)(^|\. )you`)
)

// address makes a text speak to the player in this seat, wherever names finds the seat's name.
func address(text string, seat int, names *regexp.Regexp) string {
	if m := onItself.FindStringSubmatch(text); m != nil && m[2] == m[3] {
		self := "themselves"
		if m[2] == strconv.Itoa(seat) {
			self = "yourself"
		}
		text = m[1] + self + "."
	}
	text = names.ReplaceAllStringFunc(text, func(name string) string {
		m := names.FindStringSubmatch(name)
		if m[1] != strconv.Itoa(seat) {
			return name
		}
		return yourself[m[2]]
	})
	return opening.ReplaceAllString(text, "${1}You")
}

// story returns a line for each event, or for each run of equal ones.
func story(events []env.Event, seat int) string {
	var text strings.Builder
	for len(events) > 0 {
		times := 1
		for times < len(events) && events[times] == events[0] {
			times++
		}
		text.WriteString("  " + address(events[0].Text, seat, inEvents))
		if times > 1 {
			fmt.Fprintf(&text, " (%d times)", times)
		}
		text.WriteString("\n")
		events = events[times:]
	}
	return text.String()
}
