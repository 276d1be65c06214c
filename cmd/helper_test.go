package cmd

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
)

// outcome is what a command line gave.
type outcome struct {
	t              *testing.T
	args           []string
	stdout, stderr string
	status         int
}

// trashgym runs a command line in this process, with nothing on standard input.
func trashgym(t *testing.T, args ...string) outcome {
	return trashgymWith(t.Context(), t, "", args...)
}

// trashgymWith is trashgym with standard input, and a context whose end is an interrupt.
func trashgymWith(ctx context.Context, t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := execute(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{t, args, stdout.String(), stderr.String(), status}
}

func (o outcome) expect(status int, text string, phrases []string) outcome {
	o.t.Helper()
	if o.status != status {
		o.t.Fatalf("%q: status %d, want %d\n%s%s", o.args, o.status, status, o.stdout, o.stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			o.t.Errorf("%q does not say %q:\n%s", o.args, phrase, text)
		}
	}
	return o
}

// prints checks that the command succeeded, with each phrase on standard output.
func (o outcome) prints(phrases ...string) outcome {
	o.t.Helper()
	return o.expect(exitOK, o.stdout, phrases)
}

// warns checks that the command succeeded, with each phrase on standard error.
func (o outcome) warns(phrases ...string) {
	o.t.Helper()
	o.expect(exitOK, o.stderr, phrases)
}

// refuses checks that the command took its input for bad, with each phrase on standard error
// and nothing on standard output.
func (o outcome) refuses(phrases ...string) {
	o.t.Helper()
	if o.expect(exitBadInput, o.stderr, phrases); o.stdout != "" {
		o.t.Errorf("%q was refused, yet printed:\n%s", o.args, o.stdout)
	}
}

// decode checks that the command succeeded and printed one JSON value, and stores that in dst.
func (o outcome) decode(dst any) {
	o.t.Helper()
	if err := json.Unmarshal([]byte(o.prints().stdout), dst); err != nil {
		o.t.Fatalf("%q: %v\n%s", o.args, err, o.stdout)
	}
}
