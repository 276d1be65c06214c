package play

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	seatName = regexp.MustCompile(`\bSeat (\d+)\b('s| was\b)?`)
	yourself = map[string]string{"": "you", "'s": "your", " was": "you were"}
)

// address turns a sentence about seats into one that speaks to the player in this seat.
func address(text string, seat int) string {
	own := strconv.Itoa(seat)
	spoken := seatName.ReplaceAllStringFunc(text, func(name string) string {
		if m := seatName.FindStringSubmatch(name); m[1] == own {
			return yourself[m[2]]
		}
		return name
	})
	if strings.HasPrefix(text, "S") && strings.HasPrefix(spoken, "y") {
		return "Y" + spoken[1:]
	}
	return spoken
}
