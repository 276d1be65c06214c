package engine

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/trashgym/trashgym/internal/child"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

// maxAnswer is the longest line from a program, in bytes.
const maxAnswer = 64 << 20

// connection is one copy of the program.
type connection struct {
	leased bool // under the engine's lock
	broken atomic.Bool

	talking sync.Mutex
	process *child.Process

	numbering sync.Mutex
	tables    int   // numbers given out so far
	free      []int // of those, so that the program holds no more tables than are in use
}

// exchange sends a request, and has the line that comes back parsed.
func (c *connection) exchange(ctx context.Context, request []byte, parse func(line []byte) error) error {
	c.talking.Lock()
	line, err := c.process.Exchange(ctx, request)
	c.talking.Unlock()
	if err != nil {
		c.broken.Store(true)
		return err
	}
	if err := parse(line); err != nil {
		return fmt.Errorf("it answered %s: %w", input.Quote(string(line)), cmp.Or(textfile.Flaw(line), err))
	}
	return nil
}

func (c *connection) newTable() (number int) {
	c.numbering.Lock()
	defer c.numbering.Unlock()
	if last := len(c.free) - 1; last >= 0 {
		number, c.free = c.free[last], c.free[:last]
		return number
	}
	c.tables++
	return c.tables - 1
}

func (c *connection) freeTable(number int) {
	c.numbering.Lock()
	defer c.numbering.Unlock()
	c.free = append(c.free, number)
}

func (c *connection) close() {
	c.talking.Lock()
	defer c.talking.Unlock()
	c.process.Close() // its parting words, like a count of games, do no harm
}
