package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
)

const (
	wildcard = "*"

	contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// guard keeps out the pages of other sites. They run in the user's own browser, so they can reach
// even a server that listens on loopback.
type guard struct {
	hosts, origins []string // in lower case
	crossOrigin    http.CrossOriginProtection
}

func newGuard(hosts, origins []string) (*guard, error) {
	g := new(guard)
	for _, host := range hosts {
		if host == "" || strings.ContainsAny(host, "/ ") {
			return nil, input.Errorf("host %s is not a name like cards.example.com", input.Quote(host))
		}
		g.hosts = append(g.hosts, hostName(host))
	}
	for _, typed := range origins {
		origin := strings.TrimSuffix(strings.ToLower(typed), "/")
		if u, err := url.Parse(origin); origin != wildcard && (err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host) {
			return nil, input.Errorf("origin %s is not of the form https://example.com or http://localhost:3000", input.Quote(typed))
		}
		g.origins = append(g.origins, origin)
	}
	return g, nil
}

// hostName drops the port and any final dot.
func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

func lists(allowed []string, name string) bool {
	return slices.Contains(allowed, name) || slices.Contains(allowed, wildcard)
}

// knowsHost is false for a name that a stranger could have pointed at this machine (DNS rebinding).
func (g *guard) knowsHost(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil || name == "" || name == "localhost" || strings.HasSuffix(name, ".localhost") || lists(g.hosts, name)
}

func (g *guard) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentSecurityPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")
		h.Set("Vary", "Origin")

		host, origin := hostName(r.Host), r.Header.Get("Origin")
		invited := origin != "" && lists(g.origins, origin)
		if invited {
			h.Set("Access-Control-Allow-Origin", origin)
		}
		switch {
		case !g.knowsHost(host):
			writeError(w, refuse(http.StatusForbidden, "this server does not go by the name %s; start it with --allow-host to add a name", input.Quote(host)))
		case invited && r.Method == http.MethodOptions:
			h.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
			h.Set("Access-Control-Allow-Headers", "Content-Type")
			h.Set("Access-Control-Max-Age", "600")
			w.WriteHeader(http.StatusNoContent)
		case !invited && g.crossOrigin.Check(r) != nil:
			writeError(w, refuse(http.StatusForbidden, "pages from %s may not call this server; start it with --cors to let them", input.Quote(origin)))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
