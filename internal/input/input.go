// Package input reads values as people type them, and marks the errors that are theirs to mend.
package input

import (
	"errors"
	"fmt"
)

type badInput struct{ error }

func (e badInput) Unwrap() error { return e.error }

// Errorf is [fmt.Errorf] for a fault in what the user gave. Commands exit with status 2 on it.
func Errorf(format string, args ...any) error {
	return badInput{fmt.Errorf(format, args...)}
}

// IsBad reports whether err, or an error that it wraps, came from [Errorf].
func IsBad(err error) bool {
	return errors.As(err, new(badInput))
}

// Quote quotes a user's text for a message, cut short if it is long.
func Quote(s string) string {
	const most = 60
	if len(s) > most {
		return fmt.Sprintf("%.*q...", most, s)
	}
	return fmt.Sprintf("%q", s)
}

// Newer is the error of a file that a later release wrote.
func Newer(file string, version, newest int) error {
	return Errorf("%s has the newer format version %d, and this program reads up to %d: upgrade trashgym", file, version, newest)
}
