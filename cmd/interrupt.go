package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// secondPress is the least time between two signals that a person could have sent. Programs send
// them closer: timeout signals both its child and the child's group.
const secondPress = 500 * time.Millisecond

// watchForInterrupts returns a context that ends when the process is asked to stop, or when nobody
// reads its output any more; and the streams to write that output to.
func watchForInterrupts() (_ context.Context, stdout, stderr io.Writer) {
	ctx, interrupt := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a write then fails, in place of killing the process
	go func() {
		<-signals
		first := time.Now()
		interrupt()
		for s := range signals {
			if s != syscall.SIGHUP && time.Since(first) >= secondPress {
				quit()
			}
		}
	}()
	return ctx, watchPipe(os.Stdout, interrupt), watchPipe(os.Stderr, interrupt)
}

const interruptedLine = "trashgym: interrupted"

// quit ends the process, even if its standard error is a full pipe.
func quit() {
	time.AfterFunc(100*time.Millisecond, func() { os.Exit(exitInterrupted) })
	fmt.Fprintln(os.Stderr, interruptedLine)
	os.Exit(exitInterrupted)
}

// watchPipe leaves any other file as it is, so that a terminal is still known for one.
func watchPipe(f *os.File, closed func()) io.Writer {
	if info, err := f.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return f
	}
	return pipe{f, closed}
}

type pipe struct {
	file   *os.File
	closed func()
}

func (p pipe) Write(data []byte) (int, error) {
	n, err := p.file.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		p.closed()
	}
	return n, err
}
