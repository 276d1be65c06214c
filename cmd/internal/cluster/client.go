package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
)

// Client is a command's side of the cluster, and a [remote.Runner].
type Client struct {
	*link
	id         commandID
	server     *embeddedServer // or nil
	store      jetstream.ObjectStore
	objects    sync.Map // by attachment
	putting    sync.Mutex
	names      atomic.Uint64 // of jobs and objects so far
	background sync.WaitGroup
	stop       context.CancelFunc
	closed     atomic.Bool
	builds     sync.Map // of the workers that gave results

	mu       sync.Mutex
	waiting  map[string]*pending // by job
	roster   roster
	movedAt  time.Time // when a result last came, or the wait for one began
	warnedAt time.Time
	trouble  error // why a job could not be queued, if the latest could not
}

type pending struct {
	parts  assembly
	result chan []byte
}

// Open connects to the server, or starts it. Close the client to clear up.
func Open(ctx context.Context, config Config) (_ *Client, err error) {
	c := &Client{id: commandID(rand.Text()), waiting: map[string]*pending{}, roster: roster{heard: map[string]time.Time{}, left: make(chan struct{})}}
	switch {
	case config.embedded():
		if c.server, err = startEmbedded(config); err != nil {
			return nil, err
		}
		config.URL = "" // a tls:// one would ask for TLS inside the process
		c.link, err = connect(ctx, config, c.server.address, nats.InProcessServer(c.server), nats.Token(config.Token))
	case config.Listen != "":
		err = input.Errorf("--nats-listen is for --nats %s", Embedded)
	default:
		c.link, err = dial(ctx, config)
	}
	if err != nil {
		return nil, errors.Join(err, c.server.close())
	}
	if err := c.join(ctx); err != nil {
		c.conn.Close()
		return nil, errors.Join(err, c.server.close())
	}
	c.log.Info("sending jobs to workers", "join", c.joinCommand())
	watching, stop := context.WithCancel(context.Background())
	c.stop = stop
	c.background.Go(func() { c.watch(watching) })
	return c, nil
}

func (c *Client) joinCommand() string { return "trashgym worker --nats " + c.address }

// join listens before it makes the bucket, so that no other command takes that for litter.
func (c *Client) join(ctx context.Context) error {
	c.clearUpAfterOthers(ctx)
	if _, err := c.conn.Subscribe(c.id.subject(resultsPrefix, "*"), c.receive); err != nil {
		return err
	}
	if _, err := c.conn.Subscribe(workersSubject, c.hear); err != nil {
		return err
	}
	return c.await(ctx, func(ctx context.Context) (err error) {
		c.store, err = c.openBucket(ctx)
		return err
	})
}

// Close removes the command's jobs and objects. A failure is only logged: the results stand, and
// the next command clears up. It may be called twice, and on a nil client.
func (c *Client) Close() {
	if c == nil || c.closed.Swap(true) {
		return
	}
	c.stop()
	c.background.Wait()
	err := c.clearUp(context.Background(), c.id)
	c.conn.Close()
	if err = errors.Join(err, c.server.close()); err != nil {
		c.log.Warn("left something behind", "error", err)
	}
}

// Run has a worker do the job, and returns what it made.
func (c *Client) Run(ctx context.Context, sent remote.Job) ([]byte, error) {
	body, err := json.Marshal(sent.Body)
	if err != nil {
		return nil, err
	}
	j := job{protocolVersion, sent.Kind, body, map[string]string{}}
	var objects []*object
	for _, a := range sent.Attachments {
		if a != nil {
			o := c.objectOf(a)
			objects, j.Objects[a.Digest] = append(objects, o), o.name
		}
	}
	return c.do(ctx, j, objects...)
}

// do keeps the job on the queue, and its objects in the bucket, until there is a result.
func (c *Client) do(ctx context.Context, j job, objects ...*object) ([]byte, error) {
	message, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	ctx, release := c.bind(ctx)
	defer release()
	name, p := c.newName(), &pending{assembly{}, make(chan []byte, 1)}
	defer c.expect(name, p)()

	for ctx.Err() == nil {
		// Submitting again changes nothing, unless the server has lost the job or its objects,
		// or a worker has left with it.
		again, left := c.ackWait, c.nextLeaving()
		switch err := c.submit(ctx, name, message, objects); {
		case errors.Is(err, nats.ErrMaxPayload):
			return nil, input.Errorf("a job of %d bytes is over the server's max_payload of %d", len(message), c.conn.MaxPayload())
		case answered(err, server.JSStreamMessageExceedsMaximumErr):
			return nil, input.Errorf("a job of %d bytes is over the max_msg_size of the stream %s", len(message), streamName)
		case input.IsBad(err):
			return nil, err
		case err != nil:
			again = c.beat()
		}
		select {
		case result := <-p.result:
			return c.accept(result)
		case <-time.After(again):
		case <-left:
		case <-ctx.Done():
		}
	}
	return nil, context.Cause(ctx)
}

// expect takes in results for the job until the function that it returns is called.
func (c *Client) expect(name string, p *pending) (forget func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.waiting) == 0 {
		c.movedAt = time.Now()
	}
	c.waiting[name] = p
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiting, name)
	}
}

func (c *Client) submit(ctx context.Context, name string, message []byte, objects []*object) (err error) {
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.trouble = err
	}()
	for _, o := range objects {
		if err := c.upload(ctx, o); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, c.ackWait)
	defer cancel()
	return c.enqueue(ctx, c.id.subject(jobsPrefix, name), message)
}

// receive takes a part of a result. The first whole one ends the job, so no other counts.
func (c *Client) receive(m *nats.Msg) {
	name, answer := m.Subject[strings.LastIndexByte(m.Subject, '.')+1:], answerDone
	c.mu.Lock()
	if p := c.waiting[name]; p != nil {
		if result := p.parts.add(m.Data); result == nil {
			answer = answerWanted
		} else {
			delete(c.waiting, name)
			p.result <- result
			c.movedAt, c.warnedAt = time.Now(), time.Time{}
		}
	}
	c.mu.Unlock()
	_ = m.Respond([]byte(answer)) // a worker that gets no answer asks again
}

func (c *Client) accept(result []byte) ([]byte, error) {
	o, made, err := parseResult(result)
	if err == nil && o.Build != c.build {
		if _, told := c.builds.LoadOrStore(o.Build, true); !told {
			c.log.Warn("a worker has another kernel path or build, so the result is not bit-reproducible", "worker", o.Worker, "its", o.Build, "ours", c.build)
		}
	}
	return made, err
}
