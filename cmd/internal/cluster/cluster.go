// Package cluster carries the jobs of package remote to other machines, with NATS JetStream.
//
// A command, through its [Client], puts jobs on a work queue that all commands share, and their
// attachments in an object store of its own. A worker ([Work]) takes a job, sends the result straight
// to the command, and acknowledges the job only once the command has it all. JetStream hands out
// again whatever is not acknowledged.
//
// Jobs are pure functions, and a command holds each until it has a result. So nothing on the server
// is precious: a job may run twice, and what the server loses the command puts back.
package cluster

import (
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/trashgym/trashgym/internal/input"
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

var errHalfAPair = input.Errorf("--nats-cert and --nats-key go together")
