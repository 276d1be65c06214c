//go:build unix

package child

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// readable reports whether a read of the pipe would return at once.
func readable(pipe *os.File) (ok bool) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { ok = ready(fd, unix.POLLIN) }) // a closed pipe has nothing
	}
	return ok
}

func ready(fd uintptr, event int16) bool {
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: event}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}
