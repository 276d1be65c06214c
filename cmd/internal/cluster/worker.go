package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
	"github.com/trashgym/trashgym/internal/scratch"
)

type worker struct {
	*link
	name     string
	handlers remote.Handlers
	cache    remote.Cache
}

// Work does jobs, one on each thread, until ctx ends. Then it hands back those in progress.
// It waits for a server that is not there, or not ready.
func Work(ctx context.Context, c Config, threads int, handlers remote.Handlers) error {
	if c.embedded() {
		return input.Errorf("a worker joins a server: give --nats the address that the command printed, not %s", Embedded)
	}
	scratch.Clear(os.TempDir()) // of the jobs of a worker that was killed
	l, err := dial(ctx, c)
	for tries := 0; errors.Is(err, errUnreachable); tries++ {
		if tries%triesPerWarning == 0 {
			c.Log.Warn("waiting for the NATS server", "error", err)
		}
		if !sleep(ctx, time.Second) {
			return ctx.Err()
		}
		l, err = dial(ctx, c)
	}
	if err != nil {
		return err
	}
	defer l.conn.Close() // which sends what is buffered

	host, _ := os.Hostname() // it only helps people to find the worker
	w := &worker{link: l, name: fmt.Sprintf("%s-%.6s", host, rand.Text()), handlers: handlers}
	ctx, release := l.bind(ctx)
	defer release()
	w.log.Info("taking jobs", "worker", w.name, "server", w.address, "threads", threads, "build", w.build)
	var all sync.WaitGroup
	for range threads {
		all.Go(func() { w.takeJobs(ctx) })
	}
	for w.announce(false); sleep(ctx, w.beat()); {
		w.announce(false)
	}
	all.Wait()
	w.announce(true)
	return context.Cause(ctx)
}

func (w *worker) announce(leaving bool) {
	sign, _ := json.Marshal(signOfLife{w.name, leaving}) // strings always encode
	_ = w.conn.Publish(workersSubject, sign)             // the link logs an outage
}

// takeJobs is one thread of the worker.
func (w *worker) takeJobs(ctx context.Context) {
	t := &remote.Thread{Cache: &w.cache}
	defer t.Keep(nil)
	for failures := 0; ctx.Err() == nil; sleep(ctx, w.beat()) {
		queue, err := w.queue(ctx)
		for err == nil {
			if err = w.takeJob(ctx, t, queue); err == nil {
				failures = 0
			}
		}
		if input.IsBad(err) {
			w.end(err)
		} else if failures++; failures%triesPerWarning == 0 && w.conn.IsConnected() {
			w.log.Warn("cannot ask for jobs; trying again", "error", err)
		}
	}
}

// takeJob asks for one job only, so that none waits here while another worker is idle.
// An empty queue is no error, but one that gives no answer is.
func (w *worker) takeJob(ctx context.Context, t *remote.Thread, queue jetstream.Consumer) error {
	pull, cancel := context.WithTimeout(ctx, pullTime(w.ackWait))
	defer cancel()
	m, err := queue.Next(jetstream.FetchContext(pull))
	if err == nil {
		w.handle(ctx, t, m)
	} else if !errors.Is(err, nats.ErrTimeout) {
		return err
	}
	return ctx.Err()
}

var errUnwanted = errors.New("its command no longer waits for it")

// handle does a job and answers JetStream. An answer that is lost only gets the job done again.
func (w *worker) handle(ctx context.Context, t *remote.Thread, m jetstream.Msg) {
	command, name, _ := strings.Cut(strings.TrimPrefix(m.Subject(), jobsPrefix), ".")
	meta, err := m.Metadata()
	if err != nil || !isCommandID(command) {
		w.log.Warn("dropped a message that is no job", "subject", m.Subject())
		_ = m.Term()
		return
	}
	id, log := commandID(command), w.log.With("command", command, "job", name, "attempt", meta.NumDelivered)
	results := id.subject(resultsPrefix, name)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go w.keepAlive(ctx, m, id, results, stop)

	log.Debug("took a job")
	made, err := []byte(nil), errors.New("the workers before this one died or fell silent while they had it")
	if meta.NumDelivered <= maxAttempts {
		made, err = w.run(ctx, t, id, results, m.Data())
	}
	o := outcome{Worker: w.name, Build: w.build, Final: errors.As(err, new(remote.Final))}
	if err != nil && ctx.Err() == nil && !errors.Is(err, errUnwanted) {
		log.Warn("a job failed", "error", err)
		if meta.NumDelivered < maxAttempts && !o.Final {
			_ = m.NakWithDelay(w.beat() / 2)
			return
		}
		o.Failure, err = err.Error(), nil
	}
	if err == nil {
		result := o.with(made)
		err = w.insist(ctx, id, results, func() error { return w.send(ctx, results, result) })
	}
	if err == nil || errors.Is(errors.Join(err, context.Cause(ctx)), errUnwanted) {
		_ = m.Ack()
	} else {
		w.handBack(m)
	}
}

// run does a job. A panic in a user's game or agent fails the job, and spares the worker.
func (w *worker) run(ctx context.Context, t *remote.Thread, id commandID, results string, message []byte) (made []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			t.Kept, err = nil, fmt.Errorf("panic: %v", cause)
		}
	}()
	j, err := parseJob(message)
	if err != nil {
		return nil, err
	}
	handler := w.handlers[j.Kind]
	if handler == nil {
		return nil, fmt.Errorf("the job is of no known kind: %s", input.Quote(j.Kind))
	}
	t.Fetch = func(ctx context.Context, a *remote.Attachment) (data []byte, err error) {
		if j.Objects[a.Digest] == "" {
			return nil, errors.New("the job names an attachment that it does not have")
		}
		err = w.insist(ctx, id, results, func() (err error) {
			data, err = w.download(ctx, id, j.Objects[a.Digest], a.Size)
			return err
		})
		return data, err
	}
	const mostBytes = remote.MaxBytes - 1<<20 // which leaves room for the outcome
	if made, err = handler(ctx, t, j.Body); len(made) > mostBytes {
		return nil, fmt.Errorf("its result has %d bytes; the limit is %d", len(made), mostBytes)
	}
	return made, err
}

// handBack takes a job off the queue as the worker leaves, and its command queues it afresh.
// A refusal would use up one of its attempts, and workers may come and go any number of times.
func (w *worker) handBack(m jetstream.Msg) {
	ctx, cancel := context.WithTimeout(context.Background(), w.beat())
	defer cancel()
	_ = m.DoubleAck(ctx) // which waits, so the job is gone before the command hears of the leaving
}

// insist calls try until it succeeds, or there is no more point.
func (w *worker) insist(ctx context.Context, id commandID, results string, try func() error) error {
	for tries := 1; ; tries++ {
		err := try()
		if err == nil {
			return nil
		}
		if unwanted, _ := w.inquire(ctx, id, results); unwanted {
			return errUnwanted
		}
		if !sleep(ctx, w.beat()) {
			return context.Cause(ctx)
		}
		if tries%triesPerWarning == 0 {
			w.log.Warn("cannot get a job's objects or deliver its result; trying again", "error", err)
		}
	}
}

// inquire asks a command about a job. One that is absent has ended if its bucket is gone too.
// Otherwise it was killed, or has yet to reconnect.
func (w *worker) inquire(ctx context.Context, id commandID, results string) (unwanted, absent bool) {
	wanted, err := w.ask(ctx, results, nil, w.beat())
	if !errors.Is(err, nats.ErrNoResponders) {
		return err == nil && !wanted, false
	}
	ctx, cancel := context.WithTimeout(ctx, w.beat())
	defer cancel()
	_, err = w.js.ObjectStore(ctx, id.bucket())
	return errors.Is(err, jetstream.ErrBucketNotFound), true
}

// keepAlive tells JetStream that the job is in progress, and stops it once nobody waits for it.
func (w *worker) keepAlive(ctx context.Context, m jetstream.Msg, id commandID, results string, stop func(error)) {
	for present := time.Now(); sleep(ctx, w.beat()); {
		_ = m.InProgress() // the next beat makes up for a lost one
		switch unwanted, absent := w.inquire(ctx, id, results); {
		case unwanted:
			stop(errUnwanted)
		case !absent:
			present = time.Now()
		case time.Since(present) > w.ackWait:
			w.log.Warn("a command has vanished; clearing up after it", "command", id, "error", w.clearUp(ctx, id))
			stop(errUnwanted)
		}
	}
}
