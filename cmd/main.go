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
	"os/signal"
	"syscall"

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
// an interrupt, or else with 1. The first Ctrl-C or SIGTERM lets the command save its work and
// stop; a second one quits at once.
func Main() {
	ctx, interrupt := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		interrupt()
		<-signals
		os.Exit(exitInterrupted)
	}()
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// execute runs one command line and returns its exit status. Cancelling ctx is an interrupt.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(stdin)
	out := &checkedWriter{Writer: stdout}
	root.SetOut(out)
	root.SetErr(stderr)
	addBuiltIns(root)
	started := watchStart(root)

	c, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, out.err)
	interrupted := ctx.Err() != nil
	switch {
	case interrupted && (err == nil || errors.Is(err, context.Canceled)):
		fmt.Fprintln(stderr, "trashgym: interrupted")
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
	case interrupted:
		return exitInterrupted
	}
	return exitFailed
}
