package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/textfile"
)

// ErrLeft is the error when the player quits, or the input ends.
var ErrLeft = errors.New("the player left")

const help = `Type the number of your choice, or its last words, and press Enter.
  hint  ask for advice
  help  show the rules, this, and the choices again
  quit  leave the game`

// Console is the player's keyboard and screen.
type Console struct {
	lines *bufio.Scanner
	out   io.Writer
	piped bool // the lines come from no keyboard, so the screen does not show them
}

// New returns a console that reads lines from in.
func New(in io.Reader, out io.Writer) *Console {
	keyboard, _ := in.(io.Writer)
	return &Console{lines: bufio.NewScanner(in), out: out, piped: !terminal.Is(keyboard)}
}

func (c *Console) say(format string, args ...any) {
	fmt.Fprintln(c.out, terminal.Lines(fmt.Sprintf(format, args...)))
}

// read prompts for a line. After an error the console is of no more use.
func (c *Console) read(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(c.out, prompt)
	scanned := make(chan bool, 1)
	go func() { scanned <- c.lines.Scan() }() // a read cannot be interrupted, only left behind
	select {
	case <-ctx.Done():
		c.say("")
		return "", ctx.Err()
	case more := <-scanned:
		if !more {
			c.say("")
			if err := c.lines.Err(); err != nil {
				return "", input.Errorf("cannot read a line of at most %d bytes: %w", bufio.MaxScanTokenSize, err)
			}
			return "", ErrLeft
		}
	}
	line := strings.TrimSpace(string(textfile.Decode(c.lines.Bytes())))
	if c.piped {
		c.say("%s", line)
	}
	return line, nil
}

// helper answers what a player may ask in the place of a choice.
type helper struct {
	hint  func() error
	rules func()
}

// choose lists the choices, and asks until it gets one. It returns its index.
func (c *Console) choose(ctx context.Context, choices menu, ask helper) (int, error) {
	c.list(choices)
	for {
		line, err := c.read(ctx, "Your choice (? for help)> ")
		if err != nil {
			return 0, err
		}
		if i := choices.match(line); i >= 0 {
			return i, nil
		}
		if c.piped && line == "1" { // a script cannot read which numbers there are
			return 0, nil
		}
		switch input.Fold(line) {
		case "quit", "q", "exit":
			return 0, ErrLeft
		case "hint":
			if err := ask.hint(); err != nil {
				return 0, err
			}
		case "help", "h", "?":
			ask.rules()
			c.say("\n%s\n", help)
			c.list(choices)
		case "":
		default:
			c.say("%s is not a choice. Type a number from the list, hint, help or quit.", input.Quote(line))
		}
	}
}

func (c *Console) list(choices menu) {
	for _, choice := range choices {
		c.say("%3d. %s", choice.number, choice.text)
	}
}
