package child

import (
	"os"

	"golang.org/x/sys/unix"
)

// knock writes the first byte of a line, waits until the program has read it, and returns the rest.
// By then the program has written all that it had to say about the line before.
func knock(pipe *os.File, line []byte) (rest []byte, err error) {
	conn, err := pipe.SyscallConn()
	if err != nil {
		return nil, err
	}
	// A pipe of one page counts as writable only while it is empty. A failure only cuts the wait short.
	_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, os.Getpagesize()) })
	if _, err := pipe.Write(line[:1]); err != nil {
		return nil, err
	}
	return line[1:], conn.Write(func(fd uintptr) bool { return ready(fd, unix.POLLOUT) })
}
