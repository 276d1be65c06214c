package execagent

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

const (
	maxReply = 1 << 20
	grace    = time.Second // for a program to exit by itself once its input has ended
)

// process is a program that answers each line with a line.
type process struct {
	cmd      *exec.Cmd
	timeout  time.Duration
	stdin    io.WriteCloser
	stdout   *os.File
	requests *json.Encoder
	replies  *bufio.Scanner
	stderr   tail
	killAll  func()        // the program and all that it started
	exited   chan struct{} // closed once cmd.ProcessState and stderr are final
	broken   error
}

func start(command []string, timeout time.Duration) (*process, error) {
	p := &process{cmd: exec.Command(command[0], command[1:]...), timeout: timeout, exited: make(chan struct{})}
	// StdoutPipe would drop what the program wrote just before its end.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close() //nolint:errcheck // The program has its own copy.
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = theirs, &p.stderr, grace/4
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		p.killAll, err = startGroup(p.cmd)
	}
	if err != nil {
		_ = stdout.Close()
		return nil, input.Errorf("cannot run %s: %w", input.Quote(command[0]), err)
	}
	p.stdout, p.killAll = stdout, sync.OnceFunc(p.killAll)
	p.requests, p.replies = json.NewEncoder(p.stdin), textfile.Lines(stdout, maxReply)
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended
		p.killAll()
		close(p.exited)
	}()
	return p, nil
}

// exchange sends a request and returns the reply, which lasts until the next call.
// After an error the program is gone.
func (p *process) exchange(ctx context.Context, request any) ([]byte, error) {
	if p.broken != nil {
		return nil, p.broken
	}
	limited, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	inTime := context.AfterFunc(limited, p.abort)
	answered := p.requests.Encode(request) == nil && p.scan()
	switch ok := inTime(); {
	case ok && answered:
		return p.replies.Bytes(), nil
	case ctx.Err() != nil:
		p.broken = context.Cause(ctx)
	case !ok:
		p.broken = fmt.Errorf("it gave no answer within %v: it must end each line and flush its output, or be given more time with @timeout=", p.timeout)
	case input.IsBad(p.replies.Err()):
		p.broken = fmt.Errorf("its answer is longer than the limit of %d bytes", maxReply)
	default:
		p.broken = p.explainEnd()
	}
	p.abort()
	return nil, p.broken
}

// scan reads up to a line that is not blank.
func (p *process) scan() bool {
	for p.replies.Scan() {
		if len(bytes.TrimSpace(p.replies.Bytes())) > 0 {
			return true
		}
	}
	return false
}

func (p *process) explainEnd() error {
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
func (p *process) abort() {
	p.killAll()
	_, _ = p.stdin.Close(), p.stdout.Close()
}

// close ends the program, gently at first, and returns the first line that was never read.
func (p *process) close() (unread []byte) {
	_ = p.stdin.Close()
	deadline := time.AfterFunc(grace, p.abort)
	if p.broken == nil && p.scan() {
		unread = p.replies.Bytes()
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
