package play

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
	opening  = regexp.MustCompile(`(?m)(^|\. )you`)
)

// address makes a text speak to the player in this seat, wherever names finds the seat's name.
func address(text string, seat int, names *regexp.Regexp) string {
	text = names.ReplaceAllStringFunc(text, func(name string) string {
		if m := names.FindStringSubmatch(name); m[1] == strconv.Itoa(seat) {
			return yourself[m[2]]
		}
		return name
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
