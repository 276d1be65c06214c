// Package child runs another program that answers each line of JSON with a line, and sees to it that
// neither the program nor anything that it started is left behind.
package child

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

const grace = time.Second // for a program to exit by itself once its input has ended

// ErrUnasked is the error of a program that has written more answers than it had requests.
var ErrUnasked = errors.New("it gave more answers than it was asked for; each request takes exactly one line, and other output belongs on standard error")

// Program says what to run.
type Program struct {
	Command []string      // its words, as [input.Words] gives them
	Folder  string        // in which it runs; "" is the working one
	Timeout time.Duration // for each answer
}

// Protocol says how to treat its answers.
type Protocol struct {
	Longest int // in bytes
	// Knock catches, on Linux, even a spare answer that is slow to come. It wakes the program twice for each request.
	Knock bool
}

// Process is a running program. It belongs to one goroutine, and must be closed.
type Process struct {
	cmd      *exec.Cmd
	timeout  time.Duration
	protocol Protocol
	stdin    *os.File
	stdout   *output
	replies  *bufio.Scanner
	asked    int // requests sent whole
	stderr   tail
	killAll  func()        // the program and all that it started
	exited   chan struct{} // closed once cmd.ProcessState and stderr are final
	broken   error
}

// Start runs the program.
func Start(program Program, protocol Protocol) (*Process, error) {
	command := program.Command
	p := &Process{cmd: exec.Command(command[0], command[1:]...), timeout: program.Timeout, protocol: protocol, exited: make(chan struct{})}
	p.cmd.Dir = program.Folder
	// StdoutPipe would drop what the program wrote just before its end.
	stdout, theirOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirOut.Close() //nolint:errcheck // The program has its own copy.
	theirIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	defer theirIn.Close() //nolint:errcheck // As above.
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = theirIn, theirOut, &p.stderr, grace/4
	if p.killAll, err = startGroup(p.cmd); err != nil {
		_, _ = stdin.Close(), stdout.Close()
		return nil, input.Errorf("cannot run %s: %w", input.Quote(command[0]), err)
	}
	p.stdin, p.stdout, p.killAll = stdin, newOutput(stdout), sync.OnceFunc(p.killAll)
	p.replies = bufio.NewScanner(p.stdout) // a decoder of the stream would wait for a third byte after "3\n"
	p.replies.Buffer(nil, protocol.Longest+len("\n"))
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended
		p.killAll()
		close(p.exited)
	}()
	return p, nil
}

// Exchange sends a line, to which it appends the line end, and returns the answer.
// After an error the program is gone.
func (p *Process) Exchange(ctx context.Context, line []byte) ([]byte, error) {
	if p.broken != nil {
		return nil, p.broken
	}
	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	inTime := context.AfterFunc(limited, p.abort)
	var answer []byte
	if p.send(append(line, '\n')) {
		answer = p.scan()
	}
	switch ok := inTime(); {
	case p.ahead():
		p.broken = ErrUnasked
	case ok && answer != nil:
		return answer, nil
	case ctx.Err() != nil:
		p.broken = context.Cause(ctx)
	case !ok:
		p.broken = fmt.Errorf("it gave no answer within %v: it must end each line and flush its output, or be given more time with @timeout=", p.timeout)
	case errors.Is(p.replies.Err(), bufio.ErrTooLong):
		p.broken = fmt.Errorf("its answer is longer than the limit of %d bytes", p.protocol.Longest)
	default:
		p.broken = p.explainEnd()
	}
	p.abort()
	return nil, p.broken
}

// send writes a request, unless an answer is there already that would be taken for this one's.
func (p *Process) send(line []byte) bool {
	var err error
	if p.protocol.Knock {
		line, err = knock(p.stdin, line)
	}
	if err != nil || p.ahead() {
		return false
	}
	p.asked++
	_, err = p.stdin.Write(line)
	return err == nil
}

// ahead reports whether the program has given more answers than it has had requests.
func (p *Process) ahead() bool { return p.stdout.answers() > p.asked }

// scan returns the next line that is not blank, or nil if there is none.
func (p *Process) scan() []byte {
	for p.replies.Scan() {
		if line := textfile.Decode(p.replies.Bytes()); len(bytes.TrimSpace(line)) > 0 {
			return line
		}
	}
	return nil
}

func (p *Process) explainEnd() error {
	select {
	case <-p.exited:
	case <-time.After(grace):
		return errors.New("it closed its standard input or output without answering")
	}
	text := fmt.Sprintf("it ended without answering (%v)", p.cmd.ProcessState)
	if last := p.stderr.lastLine(); len(last) > 0 {
		text += fmt.Sprintf("; its last words were %q", last)
	}
	return errors.New(text)
}

// abort kills the program and frees a call that waits on it. Any goroutine may call it.
func (p *Process) abort() {
	p.killAll()
	_, _ = p.stdin.Close(), p.stdout.pipe.Close()
}

// Close ends the program, gently at first, and returns the first line that was never read.
func (p *Process) Close() (unread []byte) {
	_ = p.stdin.Close()
	deadline := time.AfterFunc(grace, p.abort)
	if p.broken == nil {
		unread = p.scan()
	}
	<-p.exited
	deadline.Stop()
	p.abort()
	p.broken = errors.New("it has been closed")
	return unread
}

// tail passes a program's standard error on to ours, and keeps the end of it.
type tail struct{ kept []byte }

func (t *tail) Write(b []byte) (int, error) {
	const most = 300
	t.kept = append(t.kept, b...)
	t.kept = t.kept[max(0, len(t.kept)-most):]
	_, _ = os.Stderr.Write(b)
	return len(b), nil
}

func (t *tail) lastLine() []byte {
	text := bytes.TrimSpace(t.kept)
	return text[bytes.LastIndexByte(text, '\n')+1:]
}
