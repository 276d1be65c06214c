package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/internal/version"
)

// triesPerWarning keeps a fault that lasts from flooding the log.
const triesPerWarning = 30

var errUnreachable = errors.New("no NATS server answers")

// link is a connection to a server that has the queue. It reconnects for as long as it takes.
type link struct {
	conn    *nats.Conn
	js      jetstream.JetStream
	address string // without credentials
	log     *slog.Logger
	ackWait time.Duration
	build   string          // all that the bits of a result depend on, besides the job
	alive   context.Context // ends, with the reason, when the connection is of no more use
	end     context.CancelCauseFunc
}

// dial connects to the servers at c.URL.
func dial(ctx context.Context, c Config) (*link, error) {
	address, err := c.addresses()
	if err != nil {
		return nil, err
	}
	options, err := c.credentials()
	if err != nil {
		return nil, err
	}
	return connect(ctx, c, address, options...)
}

func connect(ctx context.Context, c Config, address string, options ...nats.Option) (*link, error) {
	kernels, err := simd.Active()
	if err != nil {
		return nil, err
	}
	alive, end := context.WithCancelCause(context.Background())
	l := &link{
		address: address, log: c.Log, ackWait: cmp.Or(c.AckWait, 10*time.Second), alive: alive, end: end,
		build: fmt.Sprintf("%s kernels on %s, trashgym %s", kernels.Name(), runtime.GOARCH, version.String()),
	}
	l.conn, err = nats.Connect(c.URL, append(options,
		nats.Name("trashgym"), nats.MaxReconnects(-1), nats.ReconnectWait(l.beat()/2), nats.PingInterval(10*time.Second),
		nats.ReconnectBufSize(-1), // senders try again themselves, so a buffer would only replay what is stale
		nats.DisconnectErrHandler(func(conn *nats.Conn, err error) {
			if !conn.IsClosed() {
				l.log.Warn("lost the NATS server; trying to reconnect", "server", address, "error", err)
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { l.log.Info("reconnected", "server", address) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if isVitalDenial(err) {
				end(input.Errorf("the server at %s must permit the subjects that docs/cluster.md lists: %w", address, err))
			} else {
				l.log.Warn("NATS reports a fault", "error", err)
			}
		}),
		nats.ClosedHandler(func(conn *nats.Conn) {
			end(fmt.Errorf("the connection to %s has ended: %w", address, cmp.Or(conn.LastError(), nats.ErrConnectionClosed)))
		}),
	)...)
	if err != nil {
		end(err)
		if isAbsence(err) {
			return nil, fmt.Errorf("%w at %s: %w", errUnreachable, address, err)
		}
		return nil, input.Errorf("cannot connect to %s: %w", address, err)
	}
	if l.js, err = jetstream.New(l.conn); err == nil {
		err = l.await(ctx, func(ctx context.Context) error {
			queue, err := l.queue(ctx)
			if err == nil {
				l.ackWait = queue.CachedInfo().Config.AckWait
			}
			return err
		})
	}
	if err != nil {
		l.conn.Close()
		return nil, err
	}
	return l, nil
}

// beat is the time between signs of life.
func (l *link) beat() time.Duration { return l.ackWait / 10 }

// bind returns a context that also ends when the link does.
func (l *link) bind(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(l.alive, func() { cancel(context.Cause(l.alive)) })
	return ctx, func() { stop(); cancel(nil) }
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// await calls try until it gives nil, or an error that waiting does not mend.
func (l *link) await(ctx context.Context, try func(context.Context) error) error {
	ctx, release := l.bind(ctx)
	defer release()
	for tries := 0; ; tries++ {
		err := try(ctx)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := l.refusal(err); err != nil {
			return err
		}
		if tries%triesPerWarning == 0 {
			l.log.Warn("waiting for JetStream", "server", l.address, "error", err)
		}
		sleep(ctx, l.beat())
	}
}
