package atomicfile

import (
	"io"
	"os"

	"github.com/trashgym/trashgym/internal/input"
)

// Create is [Stream] for a file that must be new. A path that is taken or cannot be written is bad
// input, found before fill runs, so fill may do long work. An error of fill's comes back as it is.
func Create(path string, fill func(io.Writer) error) error {
	if err := vacant(path); err != nil {
		return err
	}
	var began bool
	var failed error
	err := Stream(path, func(w io.Writer) error {
		began = true
		if failed = fill(w); failed == nil {
			failed = vacant(path) // another program may have taken it meanwhile
		}
		return failed
	})
	switch {
	case failed != nil:
		return failed
	case err != nil && !began:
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
