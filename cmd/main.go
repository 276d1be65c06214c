// Package cmd is the trashgym command line. A program that registers its own games or agents and
// then calls [Main] gets every command for them.
package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
)

// The exit statuses.
const (
	exitOK          = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// Main runs the command in os.Args and exits: with status 0, with 2 for bad input, with 130 after
// an interrupt, or else with 1. Ctrl-C, SIGTERM, SIGHUP and a closed output let the command save its
// work and stop; a second Ctrl-C or SIGTERM quits at once.
func Main() {
	ownsProcess = true
	ctx, stdout, stderr := watchForInterrupts()
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, stdout, stderr))
}

// ownsProcess is set by Main. Tests run many commands in one process.
var ownsProcess bool

// execute runs one command line and returns its exit status. Cancelling ctx is an interrupt.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.PersistentPreRunE = func(c *cobra.Command, _ []string) error { return prepare(c, args) }
	root.SetIn(stdin)
	out := &checkedWriter{Writer: stdout}
	root.SetOut(out)
	root.SetErr(stderr)
	addBuiltIns(root)
	started := watchStart(root)

	c, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, out.err)
	switch {
	case errors.Is(err, syscall.EPIPE) && errors.Is(out.err, syscall.EPIPE): // as after "| head", which needs no message
		return exitInterrupted
	case ctx.Err() != nil:
		// Work that was cut short cannot judge the input. But a failure, as to save, must be told.
		if err != nil && !errors.Is(err, context.Canceled) && !input.IsBad(err) {
			fmt.Fprintln(stderr, "trashgym:", terminal.Lines(err.Error()))
		}
		fmt.Fprintln(stderr, interruptedLine)
		return exitInterrupted
	case err == nil:
		return exitOK
	}
	fmt.Fprintln(stderr, "trashgym:", terminal.Lines(err.Error()))
	switch {
	case !*started:
		fmt.Fprintf(stderr, "See '%s --help'.\n", c.CommandPath())
		return exitBadInput
	case input.IsBad(err):
		return exitBadInput
	}
	return exitFailed
}
