package atomicfile

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/trashgym/trashgym/internal/input"
)

// Create is [Stream] for a file that must be new. A path that is taken and one that fails [Probe] are
// found before fill runs, so fill may do long work. An error of fill's comes back as it is.
func Create(path string, fill func(io.Writer) error) error {
	if err := vacant(path); err != nil {
		return err
	}
	if err := Probe(path); err != nil {
		return err
	}
	var failed error
	err := Stream(path, func(w io.Writer) error {
		failed = fill(w)
		if failed == nil {
			failed = vacant(path) // another program may have taken it meanwhile
		}
		return failed
	})
	return cmp.Or(failed, err)
}

// Probe fails if no file can be written at path now, and leaves nothing behind. A folder that is
// missing or closed is bad input. A full disk is not, and shows only at the first byte.
func Probe(path string) error {
	abandon := errors.New("the draft is not wanted")
	opened := false
	err := Stream(path, func(w io.Writer) error {
		opened = true
		_, err := w.Write([]byte{'\n'})
		return cmp.Or(err, abandon)
	})
	switch {
	case errors.Is(err, abandon):
		return nil
	case !opened:
		return input.Errorf("%w", err)
	}
	return err
}

func vacant(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return input.Errorf("%s exists already: remove it, or choose another name", path)
	}
	return nil
}
