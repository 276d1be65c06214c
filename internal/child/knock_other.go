//go:build !linux

package child

import "os"

// knock returns the whole line: only on Linux can a writer wait for its reader.
func knock(_ *os.File, line []byte) (rest []byte, err error) { return line, nil }
