package phrase

import (
	"strings"
	"testing"
)

func TestAnd(t *testing.T) {
	for names, want := range map[string]string{"": "", "A": "A", "A B": "A and B", "A B C": "A, B and C"} {
		if have := And(strings.Fields(names)); have != want {
			t.Errorf("%q gave %q, want %q", names, have, want)
		}
	}
}
