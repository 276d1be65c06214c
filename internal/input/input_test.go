package input

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestIntSpellings(t *testing.T) {
	for _, s := range []string{"2000000", "2e6", "2E+06", "2_000_000", "2M", "2m", " 2 M ", "2000k", "2000000.0", "0.002B", "02000000"} {
		if n, err := Int(s, 0, math.MaxInt32); n != 2e6 || err != nil {
			t.Errorf("Int(%q) = %d, %v", s, n, err)
		}
	}
}

func TestBadNumbersNameTheCause(t *testing.T) {
	for s, want := range map[string]string{
		"2,000": "ambiguous", "1.5": "whole", "": "not a number", "0x10": "not a number", "NaN": "not a number",
		"1/2": "not a number", "-1": "from 0 to 10", "1e99": "from 0 to 10", "1e999999999": "not a number",
	} {
		_, err := Int(s, 0, 10)
		if !IsBad(fmt.Errorf("wrapped: %w", err)) || !strings.Contains(err.Error(), want) {
			t.Errorf("Int(%q): %v, want %q", s, err, want)
		}
	}
}

func TestFloatSpellings(t *testing.T) {
	for _, s := range []string{"1e-5", "0.00001", ".00001", "1.0E-05", "0.001%", FormatFloat(1e-5)} {
		if f, err := Float(s, 0, 1); f != 1e-5 || err != nil {
			t.Errorf("Float(%q) = %g, %v", s, f, err)
		}
	}
}

func TestSeedKeepsAllBits(t *testing.T) {
	if n, err := Seed("18446744073709551615"); n != math.MaxUint64 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
	if _, err := Seed("18446744073709551616"); err == nil {
		t.Error("a 65-bit seed was taken")
	}
}

func TestBool(t *testing.T) {
	for s, want := range map[string]bool{"Yes": true, "TRUE": true, "on": true, "No": false, "0": false} {
		if got, err := Bool(s); got != want || err != nil {
			t.Errorf("Bool(%q) = %t, %v", s, got, err)
		}
	}
	if _, err := Bool("maybe"); err == nil {
		t.Error("maybe was taken")
	}
}

func TestChoice(t *testing.T) {
	presets := []string{"classic", "king-redraw", "locked"}
	if i, err := Choice(" King_Redraw", presets); i != 1 || err != nil {
		t.Errorf("got %d, %v", i, err)
	}
	if _, err := Choice("lockd", presets); err == nil || !strings.Contains(err.Error(), `nearest is "locked"`) {
		t.Errorf("got %v", err)
	}
	if got := Suggest("epochs", []string{"steps", "ppo.epochs"}); !strings.Contains(got, `nearest is "ppo.epochs"`) {
		t.Errorf("got %s", got)
	}
}

func TestList(t *testing.T) {
	for _, s := range []string{"J,Q", "[J, Q]", `["J" 'Q']`, "J Q,"} {
		if got := List(s); !slices.Equal(got, []string{"J", "Q"}) {
			t.Errorf("List(%q) = %q", s, got)
		}
	}
}
