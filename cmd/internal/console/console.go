package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/terminal"
	"github.com/trashgym/trashgym/internal/textfile"
)

// ErrLeft is the error when the player quits, or the input ends.
var ErrLeft = errors.New("the player left")

const help = `Type the number of your choice, or its last words, and press Enter.
  hint  ask for advice
  help  show this, and the choices again
  quit  leave the game`

// Console is the player's keyboard and screen.
type Console struct {
	lines *bufio.Scanner
	out   io.Writer
	echo  bool // the terminal does not show what is typed
}

// New returns a console that reads lines from in.
func New(in io.Reader, out io.Writer) *Console {
	keyboard, _ := in.(io.Writer)
	return &Console{lines: bufio.NewScanner(in), out: out, echo: !terminal.Is(keyboard)}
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
	if c.echo {
		c.say("%s", line)
	}
	return line, nil
}

// choose lists the choices, and asks until it gets one. It returns its index.
func (c *Console) choose(ctx context.Context, choices []string, hint func() error) (int, error) {
	c.list(choices)
	for {
		line, err := c.read(ctx, fmt.Sprintf("Your choice (1-%d)> ", len(choices)))
		if err != nil {
			return 0, err
		}
		if i := match(line, choices); i >= 0 {
			return i, nil
		}
		switch input.Fold(line) {
		case "quit", "q", "exit":
			return 0, ErrLeft
		case "hint":
			if err := hint(); err != nil {
				return 0, err
			}
		case "help", "h", "?":
			c.say("%s\n", help)
			c.list(choices)
		case "":
		default:
			c.say("%s is not a choice. Type a number from 1 to %d, hint, help or quit.", input.Quote(line), len(choices))
		}
	}
}

func (c *Console) list(choices []string) {
	for i, choice := range choices {
		c.say("%3d. %s", i+1, choice)
	}
}

// match returns the index of the choice that has this number or these words, or of the only one
// that ends in them, like "slot 7". Otherwise it returns -1.
func match(line string, choices []string) int {
	if n, err := strconv.Atoi(strings.TrimSuffix(line, ".")); err == nil {
		if n < 1 || n > len(choices) {
			return -1
		}
		return n - 1
	}
	if i, err := input.Choice(line, choices); err == nil {
		return i
	}
	ending := " " + strings.ToLower(strings.Join(strings.Fields(line), " "))
	ends := func(choice string) bool { return strings.HasSuffix(strings.ToLower(choice), ending) }
	if i := slices.IndexFunc(choices, ends); i >= 0 && !slices.ContainsFunc(choices[i+1:], ends) {
		return i
	}
	return -1
}
