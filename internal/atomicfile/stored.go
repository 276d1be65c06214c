package atomicfile

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/trashgym/trashgym/internal/input"
)

// Lock makes a folder, and holds it for this process alone, which is like "trainer".
// The system frees the lock if the process dies.
func Lock(dir, user string) (*flock.Flock, error) {
	lock, locked := flock.New(filepath.Join(dir, ".lock")), false
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err != nil {
		return nil, input.Errorf("cannot write to the folder: %w", err)
	} else if !locked {
		return nil, input.Errorf("another %s is using %s", user, dir)
	}
	return lock, nil
}

// WriteJSON is [Write] for a value that has a format version.
func WriteJSON(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return Write(path, append(text, '\n'))
}

// ReadJSON is the opposite. The version is a field of dst, and stays 0 if there is no such file.
func ReadJSON(path string, dst any, version *int, newest int) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	} else if err != nil {
		return input.Errorf("%w", err)
	}
	if err := json.Unmarshal(text, dst); *version > newest {
		return input.Newer(path, *version, newest)
	} else if err != nil || *version < 1 {
		return input.Errorf("%s is damaged: it is not as trashgym wrote it", path)
	}
	return nil
}
