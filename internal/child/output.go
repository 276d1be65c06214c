package child

import (
	"bufio"
	"bytes"
	"io"
	"os"
)

// output is a program's standard output. It can tell how many answers the program has begun to
// write, whether or not they have been read.
type output struct {
	*bufio.Reader
	pipe    *os.File
	counter answerCounter
}

func newOutput(pipe *os.File) *output {
	o := &output{pipe: pipe, counter: answerCounter{from: pipe}}
	o.Reader = bufio.NewReader(&o.counter)
	return o
}

// answers never waits.
func (o *output) answers() int {
	for readable(o.pipe) {
		if _, err := o.Peek(o.Buffered() + 1); err != nil {
			break // the next read meets whatever is wrong
		}
	}
	return o.counter.answers
}

// answerCounter counts the lines that hold a brace, as no other can pass for an answer.
type answerCounter struct {
	from     io.Reader
	answers  int
	inAnswer bool
}

func (c *answerCounter) Read(p []byte) (int, error) {
	n, err := c.from.Read(p)
	for line := range bytes.Lines(p[:n]) {
		if !c.inAnswer && bytes.IndexByte(line, '{') >= 0 {
			c.inAnswer = true
			c.answers++
		}
		c.inAnswer = c.inAnswer && line[len(line)-1] != '\n'
	}
	return n, err
}
