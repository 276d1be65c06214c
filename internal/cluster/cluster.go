// Package cluster spreads rollouts, matches and trials over many machines, with NATS JetStream.
//
// A command, through its [Client], puts jobs on a work queue that all commands share, and policies
// in an object store of its own. A worker ([Work]) takes a job, sends the result straight to the
// command, and acknowledges the job only once the command has it all. JetStream hands out again
// whatever is not acknowledged.
//
// Jobs are pure functions, and a command holds each until it has a result. So nothing on the server
// is precious: a job may run twice, and what the server loses the command puts back.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/simd"
	"github.com/trashgym/trashgym/internal/version"
)

// Embedded is the URL that starts a server inside the command.
const Embedded = "embedded"

// Config says how to reach a server.
type Config struct {
	URL    string // several are joined by commas; or Embedded
	Listen string // where the embedded server does; "" is a free port on loopback
	Token  string
	// These name files. The embedded server presents Cert, and asks for client certificates if CA is set.
	Creds, CA, Cert, Key string
	// AckWait is how long a worker may be silent before its job goes to another; 0 is 10 seconds.
	// It counts only for whoever makes the queue. The rest read it from there.
	AckWait time.Duration
	Log     *slog.Logger
}

func (c Config) embedded() bool { return strings.EqualFold(strings.TrimSpace(c.URL), Embedded) }

// addresses returns the URLs without their credentials, which is all that may be shown of them.
// NATS itself would quote a faulty URL whole, and would take an empty one for its default server.
func (c Config) addresses() (string, error) {
	var shown []string
	for text := range strings.SplitSeq(c.URL, ",") {
		if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) ||
			u.User == nil && strings.Contains(c.URL, "@") || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") { // then the host may be part of a password
			return "", input.Errorf("the NATS address is not a URL like nats://HOST:4222 or tls://USER:PASSWORD@HOST:4222; in a password, write marks like / , # as %%2F %%2C %%23")
		}
		shown = append(shown, u.Scheme+"://"+u.Host)
	}
	return strings.Join(shown, ","), nil
}

func (c Config) credentials() (options []nats.Option, _ error) {
	if (c.Cert == "") != (c.Key == "") {
		return nil, errHalfAPair
	}
	if c.Token != "" {
		options = append(options, nats.Token(c.Token))
	}
	if c.Creds != "" {
		options = append(options, nats.UserCredentials(c.Creds))
	}
	if c.CA != "" {
		options = append(options, nats.RootCAs(c.CA))
	}
	if c.Cert != "" {
		options = append(options, nats.ClientCert(c.Cert, c.Key))
	}
	return options, nil
}

var (
	errHalfAPair   = input.Errorf("--nats-cert and --nats-key go together")
	errUnreachable = errors.New("no NATS server answers")
)

// link is a connection to a server that has the queue. It reconnects for as long as it takes.
type link struct {
	conn    *nats.Conn
	js      jetstream.JetStream
	address string // without credentials
	log     *slog.Logger
	ackWait time.Duration
	build   string          // all that the bits of a result depend on, besides the job
	alive   context.Context // ends, with the reason, when the connection is closed for good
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
		address: address, log: c.Log, ackWait: cmp.Or(c.AckWait, 10*time.Second), alive: alive,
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
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { l.log.Warn("NATS reports a fault", "error", err) }),
		nats.ClosedHandler(func(conn *nats.Conn) {
			end(fmt.Errorf("the connection to %s has ended: %w", address, cmp.Or(conn.LastError(), nats.ErrConnectionClosed)))
		}),
	)...)
	if err != nil {
		end(err)
		if op, ok := errors.AsType[*net.OpError](err); errors.Is(err, nats.ErrNoServers) || ok && op.Op == "dial" {
			return nil, fmt.Errorf("%w at %s: %w", errUnreachable, address, err)
		}
		return nil, input.Errorf("cannot connect to %s: %w", address, err)
	}
	if l.js, err = jetstream.New(l.conn); err == nil {
		var queue jetstream.Consumer
		if queue, err = l.queue(ctx); err == nil {
			l.ackWait = queue.CachedInfo().Config.AckWait
			return l, nil
		}
	}
	l.conn.Close()
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return nil, input.Errorf("the server at %s has no JetStream; start it with --jetstream", address)
	}
	return nil, fmt.Errorf("cannot set up the queue at %s: %w", address, err)
}

// beat is the time between signs of life.
func (l *link) beat() time.Duration { return l.ackWait / 10 }

// bind returns a context that also ends when the connection is closed for good.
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
