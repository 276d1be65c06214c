// Package loopback opens the ports of servers, for this machine alone unless told otherwise.
package loopback

import (
	"cmp"
	"net"
	"strconv"
	"strings"

	"github.com/trashgym/trashgym/internal/input"
)

// Listen opens a TCP port. "8080" and ":8080" are on 127.0.0.1; to be reached from other machines
// takes a host, like "0.0.0.0:8080". Port 0 is any free one. Its errors are bad input.
func Listen(address string) (net.Listener, error) {
	full := strings.TrimSpace(address)
	if !strings.Contains(full, ":") {
		full = ":" + full
	}
	host, port, _ := net.SplitHostPort(full) // a fault leaves the port empty
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, input.Errorf("%s is neither a port from 0 to 65535 nor HOST:PORT", input.Quote(address))
	}
	l, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	return l, nil
}
