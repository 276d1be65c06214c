package source

import (
	"regexp"
	"strconv"
	"testing"
)

func TestNoDigitFollowsAnEscapeOfC(t *testing.T) {
	digitAfterEscape := regexp.MustCompile(`\\[0-7]{3}[0-9]`)
	for first := range 256 {
		data := []byte{byte(first), '0', '9', 'a', '1'}
		literal := cString(data)
		back, err := strconv.Unquote(literal) // Go's octal escapes are those of C
		if digitAfterEscape.MatchString(literal) || err != nil || back != string(data) {
			t.Errorf("%q is spelt %s", data, literal)
		}
	}
}
