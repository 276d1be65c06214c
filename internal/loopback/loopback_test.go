package loopback

import (
	"net"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
)

func TestListen(t *testing.T) {
	for _, address := range []string{"0", ":0", " 127.0.0.1:0 "} {
		l, err := Listen(address)
		if err != nil {
			t.Fatal(err)
		}
		if !l.Addr().(*net.TCPAddr).IP.IsLoopback() {
			t.Errorf("%q listens on %v", address, l.Addr())
		}
		if _, err := Listen(l.Addr().String()); !input.IsBad(err) {
			t.Errorf("a port in use gives %v", err)
		}
		_ = l.Close()
	}
	for _, address := range []string{"", "web", "70000", "127.0.0.1", "http://127.0.0.1:0"} {
		if _, err := Listen(address); !input.IsBad(err) {
			t.Errorf("%q gives %v", address, err)
		}
	}
}
