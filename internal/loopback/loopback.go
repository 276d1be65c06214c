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
	host, port, err := Split(address)
	if err != nil {
		return nil, err
	}
	l, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	return l, nil
}

// Split reads an address as [Listen] does, for a server that opens its own port.
func Split(address string) (host string, port int, _ error) {
	full := strings.TrimSpace(address)
	if !strings.Contains(full, ":") {
		full = ":" + full
	}
	host, digits, _ := net.SplitHostPort(full) // a fault leaves the port empty
	n, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return "", 0, input.Errorf("%s is neither a port from 0 to 65535 nor HOST:PORT", input.Quote(address))
	}
	return cmp.Or(host, "127.0.0.1"), int(n), nil
}
