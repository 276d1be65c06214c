package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/loopback"
	"github.com/trashgym/trashgym/internal/scratch"
)

// embeddedServer is a server inside this process, with a store that goes when it does.
type embeddedServer struct {
	*server.Server
	store   *scratch.Space
	address string // for workers
}

func (c Config) serverOptions() (*server.Options, error) {
	host, port, err := loopback.Split(cmp.Or(c.Listen, "0"))
	switch {
	case err != nil:
		return nil, fmt.Errorf("--nats-listen: %w", err)
	case c.Token == "" && !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback():
		return nil, input.Errorf("the embedded server needs a token to listen on %s, beyond loopback: set TRASHGYM_NATS_TOKEN here and for the workers", input.Quote(host))
	case c.Creds != "":
		return nil, input.Errorf("the embedded server takes a token or certificates, but not --nats-creds")
	case (c.Cert == "") != (c.Key == ""):
		return nil, errHalfAPair
	case c.CA != "" && c.Cert == "":
		return nil, input.Errorf("the embedded server needs --nats-cert and --nats-key to use --nats-ca")
	}
	o := &server.Options{Host: host, Port: cmp.Or(port, server.RANDOM_PORT), Authorization: c.Token, JetStream: true, NoSigs: true}
	if c.Cert != "" {
		if o.TLSConfig, err = server.GenTLSConfig(&server.TLSConfigOpts{CertFile: c.Cert, KeyFile: c.Key, CaFile: c.CA, Verify: c.CA != ""}); err != nil {
			return nil, input.Errorf("the embedded server's certificates: %w", err)
		}
	}
	return o, nil
}

func startEmbedded(c Config) (*embeddedServer, error) {
	options, err := c.serverOptions()
	if err != nil {
		return nil, err
	}
	store, err := scratch.Folder("nats")
	if err != nil {
		return nil, err
	}
	options.StoreDir = store.Path
	s, err := startServer(options)
	if err != nil {
		return nil, errors.Join(err, store.Remove())
	}
	e := &embeddedServer{s, store, s.ClientURL()}
	if name, err := os.Hostname(); err == nil && net.ParseIP(options.Host).IsUnspecified() {
		scheme, _, _ := strings.Cut(e.address, ":")
		e.address = fmt.Sprintf("%s://%s:%d", scheme, name, s.Addr().(*net.TCPAddr).Port)
	}
	return e, nil
}

func startServer(options *server.Options) (*server.Server, error) {
	s, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	fatal := make(fatalLog, 1)
	s.SetLogger(fatal, false, false)
	s.Start()
	if len(fatal) == 0 && s.ReadyForConnections(time.Minute) {
		return s, nil
	}
	s.Shutdown()
	fatal.Fatalf("it did not get ready")
	return nil, input.Errorf("cannot start the embedded server: %s", <-fatal)
}

func (e *embeddedServer) close() error {
	if e == nil {
		return nil
	}
	e.Shutdown()
	e.WaitForShutdown()
	return e.store.Remove()
}

// fatalLog keeps the first reason why a server cannot run, which only its logger is told.
type fatalLog chan string

func (l fatalLog) Fatalf(format string, v ...any) {
	select {
	case l <- fmt.Sprintf(format, v...):
	default:
	}
}

func (fatalLog) Errorf(string, ...any)  {}
func (fatalLog) Warnf(string, ...any)   {}
func (fatalLog) Noticef(string, ...any) {}
func (fatalLog) Debugf(string, ...any)  {}
func (fatalLog) Tracef(string, ...any)  {}
