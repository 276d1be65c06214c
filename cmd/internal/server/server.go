// Package server answers HTTP requests for moves, and hosts tables for people to play at in a
// browser. docs/serving.md gives the routes.
package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"encoding/binary"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
	"github.com/trashgym/trashgym/internal/version"
)

// The defaults of a Config.
const (
	DefaultMaxTables = 500
	DefaultTableIdle = time.Hour
)

const (
	maxBodyBytes   = viewjson.MaxBytes
	maxHeaderBytes = 32 << 10

	readTimeout  = 10 * time.Second // for a whole request to arrive
	thinkTimeout = 45 * time.Second // for all the agents that one request asks
	writeTimeout = time.Minute
	idleTimeout  = time.Minute
	stopTimeout  = 10 * time.Second // for the requests in hand when the server stops
)

//go:embed web
var web embed.FS

// Config says what to serve, and to whom.
type Config struct {
	// Agents are served for each game that they can play. Without any, the bots and the shipped
	// policies are.
	Agents []*agents.Ref
	Game   string    // the ID of the only game to serve, or "" for all
	Rules  env.Rules // of that game, where a request sets no others

	WholeRules bool // the rules replace those of a policy file, and are not laid over them

	Origins []string // whose pages may call the server; "*" is any
	Hosts   []string // its names, other than localhost and addresses; "*" is any

	MaxTables int
	TableIdle time.Duration // after which a table is closed
	Records   string        // if set, a folder that gets a record of each game that ends
	Cache     string        // if set, a folder that keeps what reviews learn
	Log       *slog.Logger
}

// Server is safe for concurrent use.
type Server struct {
	games   catalog
	tables  *lobby
	records string
	cache   string
	metrics *metrics
	log     *slog.Logger
	handler http.Handler

	reviewers lock // which has room for maxReviews

	seed        func() uint64
	readTimeout time.Duration
}

// New checks the config and returns a server, which runs no command until a request needs it.
func New(c Config) (*Server, error) {
	games, err := newCatalog(c)
	if err != nil {
		return nil, err
	}
	guard, err := newGuard(c.Hosts, c.Origins)
	if err != nil {
		return nil, err
	}
	if err := prepareRecords(c.Records); err != nil {
		return nil, err
	}
	s := &Server{
		games: games, records: c.Records, log: cmp.Or(c.Log, slog.New(slog.DiscardHandler)), seed: secretSeed, readTimeout: readTimeout,
		tables: newLobby(cmp.Or(c.MaxTables, DefaultMaxTables), cmp.Or(c.TableIdle, DefaultTableIdle)),
	}
	for _, g := range games {
		_ = agents.WarnOfDoubts(context.Background(), g.game, s.log) // a table meets any error itself
	}
	s.cache, s.reviewers = c.Cache, make(lock, maxReviews)
	s.metrics = newMetrics(s.tables)

	mux := http.NewServeMux()
	for pattern, e := range s.routes() {
		mux.Handle(pattern, s.handle(e))
	}
	mux.Handle("GET /metrics", s.metrics.handler)
	mux.Handle("GET /web/", http.FileServerFS(web))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, web, "web/index.html") })
	s.handler = guard.wrap(mux)
	return s, nil
}

// secretSeed cannot be foreseen, for it fixes every hidden card of a table.
func secretSeed() uint64 {
	var seed [8]byte
	_, _ = rand.Read(seed[:]) // it never fails
	return binary.LittleEndian.Uint64(seed[:])
}

type health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}

// routes lists the endpoints by their patterns. openapi.json describes each.
func (s *Server) routes() map[string]endpoint {
	return map[string]endpoint{
		"POST /v1/act":               withBody(s.act),
		"GET /v1/games":              func(*http.Request) (any, error) { return s.games.describe(), nil },
		"GET /v1/agents":             func(*http.Request) (any, error) { return s.games.describeAgents(), nil },
		"POST /v1/rules":             withBody(s.previewTable),
		"POST /v1/tables":            withBody(s.openTable),
		"GET /v1/tables/{id}":        s.getTable,
		"POST /v1/tables/{id}/moves": withBody(s.makeMove),
		"GET /v1/tables/{id}/hint":   s.getHint,
		"GET /v1/tables/{id}/review": s.getReview,
		"GET /v1/tables/{id}/walk":   s.getWalk,
		"DELETE /v1/tables/{id}":     s.closeTable,
		"GET /openapi.json":          func(*http.Request) (any, error) { return s.games.openAPI() },
		"GET /healthz":               func(*http.Request) (any, error) { return health{"ok", version.String()}, nil },
	}
}

// Serve answers requests on l until ctx ends. It then lets those in hand finish, and ends the
// programs that it started.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	requests, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer s.games.close()
	defer abandon()
	server := &http.Server{
		Handler: s.handler, MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout: s.readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		BaseContext: func(net.Listener) context.Context { return requests },
		ErrorLog:    slog.NewLogLogger(s.log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(requests, stopTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
