package atomicfile

import (
	"cmp"
	"io"
	"os"

	"github.com/trashgym/trashgym/internal/input"
)

// Renew is [Create], but it also replaces an earlier file of the same kind, like "a report", which
// isKind tells by its first kilobyte.
func Renew(path, kind string, isKind func(start []byte) bool, fill func(io.Writer) error) error {
	if vacant(path) == nil {
		return Create(path, fill)
	}
	if !isKind(startOf(path)) {
		return input.Errorf("%s exists already, and is not %s: remove it, or choose another name", path, kind)
	}
	var failed error
	err := Stream(path, func(w io.Writer) error {
		failed = fill(w)
		return failed
	})
	return cmp.Or(failed, err)
}

// startOf returns the first kilobyte of a regular file, or as much as can be read.
func startOf(path string) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // to open a pipe would block
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close() //nolint:errcheck // It was only read.
	start, _ := io.ReadAll(io.LimitReader(file, 1024))
	return start
}
