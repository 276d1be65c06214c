package cluster

import (
	"context"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/trashgym/trashgym/internal/input"
)

// signOfLife is what a worker says at every beat. No job depends on its arrival: who gets which
// is up to JetStream.
type signOfLife struct {
	Worker  string `json:"worker"`
	Leaving bool   `json:"leaving,omitempty"`
}

// roster is the workers that a command has heard of late.
type roster struct {
	heard map[string]time.Time
	lost  int
	left  chan struct{} // closed, and replaced, when a worker leaves
}

// Workers returns how many workers there are, and how many have fallen silent without leaving.
func (c *Client) Workers() (present, lost int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.roster.heard), c.roster.lost
}

func (c *Client) hear(m *nats.Msg) {
	var sign signOfLife
	if json.Unmarshal(m.Data, &sign) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.roster.heard[sign.Worker] = time.Now(); sign.Leaving {
		delete(c.roster.heard, sign.Worker)
		close(c.roster.left)
		c.roster.left = make(chan struct{})
	}
}

// nextLeaving returns a channel that is closed when the next worker leaves.
func (c *Client) nextLeaving() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.roster.left
}

// watch tells the user what holds the command up. It remakes what the server has lost, and ends
// the link if the queue has been given settings that cannot work.
func (c *Client) watch(ctx context.Context) {
	for last := time.Now(); sleep(ctx, c.beat()); last = time.Now() {
		// Workers are not to blame for a silence while this process was cut off or suspended.
		deaf := !c.conn.IsConnected() || time.Since(last) > c.ackWait/2
		if troubled := c.review(deaf); troubled && c.conn.IsConnected() {
			if _, err := c.queue(ctx); input.IsBad(err) { // any other failure shows as the next job's
				c.end(err)
			}
			_, _ = c.openBucket(ctx)
		}
	}
}

// review reports whether the latest job could not be queued, or the command is held up.
func (c *Client) review(deaf bool) (troubled bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	for worker, heard := range c.roster.heard {
		if deaf {
			c.roster.heard[worker] = now
		} else if now.Sub(heard) > c.ackWait {
			delete(c.roster.heard, worker)
			c.roster.lost++
			c.log.Warn("lost a worker; its jobs go to others", "worker", worker)
		}
	}

	waited, reminder := now.Sub(c.movedAt), 3*c.ackWait
	if len(c.waiting) == 0 || waited < 2*c.beat() || now.Sub(c.warnedAt) < reminder {
		return c.trouble != nil
	}
	log := c.log.With("jobs", len(c.waiting), "waited", waited.Round(time.Second))
	switch {
	case !c.conn.IsConnected():
		log.Warn("waiting for the NATS server", "server", c.address)
	case c.trouble != nil:
		log.Warn("cannot queue jobs; trying again", "error", c.trouble)
	case len(c.roster.heard) == 0:
		log.Warn("no worker is connected; waiting for one", "join", c.joinCommand())
	case waited > reminder:
		log.Info("waiting for a result", "workers", len(c.roster.heard))
	default:
		return false
	}
	c.warnedAt = now
	return true
}
