package input

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// decimal keeps out what Go's parsers take and people do not mean: hexadecimal, fractions, NaN.
var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?$`)

var multiples = map[byte]int64{'k': 1e3, 'm': 1e6, 'b': 1e9, 'g': 1e9}

// number reads s exactly, so that 64-bit seeds and "1.1M" lose nothing to rounding.
func number(s string) (*big.Rat, error) {
	const longest = 400
	t := strings.ToLower(strings.ReplaceAll(strings.TrimSpace(s), "_", ""))
	if strings.Contains(t, ",") {
		return nil, Errorf("%s is ambiguous: write decimals with a point, and thousands with _ or nothing", Quote(s))
	}
	scale := int64(1)
	if n := len(t); n > 0 && multiples[t[n-1]] != 0 {
		t, scale = strings.TrimSpace(t[:n-1]), multiples[t[n-1]]
	}
	if len(t) <= longest && decimal.MatchString(t) {
		if r, ok := new(big.Rat).SetString(t); ok {
			return r.Mul(r, big.NewRat(scale, 1)), nil
		}
	}
	return nil, Errorf("%s is not a number", Quote(s))
}

// grouped matches a number whose point stands between thousands in much of the world.
var grouped = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(\.\d{3})+$`)

func whole(s string) (*big.Int, error) {
	if grouped.MatchString(strings.TrimSpace(s)) {
		return nil, Errorf("%s is ambiguous: write a whole number without a point, and thousands with _ or nothing", Quote(s))
	}
	r, err := number(s)
	if err != nil {
		return nil, err
	}
	if !r.IsInt() {
		return nil, Errorf("%s is not a whole number", Quote(s))
	}
	return r.Num(), nil
}

// Int reads a whole number from low to high, spelt like 2000000, 2e6, 2_000_000 or 2M.
func Int[T int | int64](s string, low, high T) (T, error) {
	n, err := whole(s)
	if err != nil {
		return 0, err
	}
	if !n.IsInt64() || n.Int64() < int64(low) || n.Int64() > int64(high) {
		return 0, Errorf("%s is out of range: it must be from %d to %d", Quote(s), low, high)
	}
	return T(n.Int64()), nil
}

// Seed reads an unsigned 64-bit number.
func Seed(s string) (uint64, error) {
	n, err := whole(s)
	if err != nil {
		return 0, err
	}
	if !n.IsUint64() {
		return 0, Errorf("%s is out of range: it must be from 0 to %d", Quote(s), uint64(math.MaxUint64))
	}
	return n.Uint64(), nil
}

// Float reads a finite number from low to high. "45%" is 0.45.
func Float(s string, low, high float64) (float64, error) {
	t, percent := strings.CutSuffix(strings.TrimSpace(s), "%")
	r, err := number(t)
	if err != nil {
		return 0, err
	}
	if percent {
		r.Quo(r, big.NewRat(100, 1))
	}
	f, _ := r.Float64()
	if math.IsInf(f, 0) || f < low || f > high {
		return 0, Errorf("%s is out of range: it must be from %g to %g", Quote(s), low, high)
	}
	return f, nil
}

// Duration reads a length of time, like 90s or 1h 30m.
func Duration(s string) (time.Duration, error) {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(s, " ", "")))
	if err != nil || d < 0 {
		return 0, Errorf("%s is not a length of time, like 90s, 5m or 1h30m", Quote(s))
	}
	return d, nil
}

// FormatFloat writes f so that [Float] reads it back exactly.
func FormatFloat(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) }

// Bool reads true, yes, on or 1, and their opposites.
func Bool(s string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "yes", "y", "on", "1":
		return true, nil
	case "false", "no", "n", "off", "0":
		return false, nil
	}
	return false, Errorf("%s is neither true nor false", Quote(s))
}

// splitNumber matches the second half of 0,001 or 1,000, which a list takes for an item of its own.
var splitNumber = regexp.MustCompile(`^0\d+$`)

// ListItem refuses an item that looks like part of a number which the list's comma has split.
func ListItem(s string) error {
	if splitNumber.MatchString(s) {
		return Errorf("%s is ambiguous: in a list a comma ends a value, so write decimals with a point, "+
			"and no leading zeros", Quote(s))
	}
	return nil
}
