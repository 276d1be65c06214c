package child

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

var peekNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")

// readable reports whether a read of the pipe would return at once.
func readable(pipe *os.File) bool {
	var waiting uint32 // stays 0 if the pipe is closed or broken
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(handle uintptr) {
			_, _, _ = peekNamedPipe.Call(handle, 0, 0, 0, uintptr(unsafe.Pointer(&waiting)), 0)
		})
	}
	return waiting > 0
}
