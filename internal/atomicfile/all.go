package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/scratch"
)

// File is a name in a folder, and its content.
type File struct {
	Name string
	Data []byte
}

// CreateAll is [Create] for files that belong together: after an error none of them is there.
// A new folder appears at one stroke. In one that exists the files appear in order, each whole,
// so the last vouches for the rest if the program is killed.
func CreateAll(dir string, files ...File) error {
	dir = filepath.Clean(dir)
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return createFolder(dir, files)
	case err != nil:
		return input.Errorf("%w", err)
	case !info.IsDir():
		return input.Errorf("%s is a file; it must be a folder, or a new name", dir)
	}
	scratch.Clear(filepath.Dir(dir)) // where the draft of this folder would have been
	return createEach(dir, files)
}

func createFolder(dir string, files []File) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return input.Errorf("%w", newWriteError(dir, err))
	}
	draft, err := scratch.Draft(filepath.Dir(dir))
	if err != nil {
		return input.Errorf("%w", newWriteError(dir, err))
	}
	defer draft.Remove() //nolint:errcheck // The next write to this folder tries again.
	if err := os.Mkdir(draft.Path, 0o755); err != nil {
		return newWriteError(dir, err)
	}
	if err := createEach(draft.Path, files); err != nil {
		if w, ok := errors.AsType[*writeError](err); ok && !input.IsBad(err) {
			return &writeError{filepath.Join(dir, filepath.Base(w.path)), w.cause}
		}
		return err
	}
	if err := rename(draft.Path, dir); err != nil {
		return newWriteError(dir, err)
	}
	return nil
}

func createEach(dir string, files []File) error {
	for i, f := range files {
		err := Create(filepath.Join(dir, f.Name), func(w io.Writer) error {
			_, err := w.Write(f.Data)
			return err
		})
		if err != nil {
			for _, made := range files[:i] {
				err = errors.Join(err, os.Remove(filepath.Join(dir, made.Name)))
			}
			return err
		}
	}
	return nil
}
