package atomicfile

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/trashgym/trashgym/internal/scratch"
)

func replace(path string, fill func(io.Writer) error) error {
	draft, err := scratch.Draft(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer draft.Remove() //nolint:errcheck // The next write to this folder tries again.
	f, err := os.OpenFile(draft.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	if err = fill(f); err == nil {
		err = f.Sync()
	}
	if err := cmp.Or(err, f.Close()); err != nil {
		return err
	}
	return rename(draft.Path, path)
}

// What Windows answers to a rename while another program has either file open.
const (
	errAccessDenied     = syscall.Errno(5)
	errSharingViolation = syscall.Errno(32)
)

// Tests on any system put Windows's ways here.
var (
	onWindows  = runtime.GOOS == "windows"
	renameOnce = os.Rename
)

// rename waits a moment for a reader that is in the way, such as an eval of a live run or a virus scanner.
func rename(from, to string) error {
	const patience, pause = 5 * time.Second, 10 * time.Millisecond
	for start := time.Now(); ; time.Sleep(pause) {
		err := renameOnce(from, to)
		inUse := onWindows && (errors.Is(err, errAccessDenied) || errors.Is(err, errSharingViolation))
		if !inUse || time.Since(start) >= patience {
			return err
		}
	}
}
