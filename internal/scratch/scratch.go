// Package scratch gives out temporary paths, and clears those of programs that were killed.
//
// Beside each path is a lock file, which is made first and removed last. The system frees a lock
// when its holder dies, so one that can be taken marks a path that nobody uses.
package scratch

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"
)

const lockSuffix = ".lock"

var isLock = regexp.MustCompile(`^\.?trashgym-[a-z]+-[A-Z2-7]{26,}\.lock$`).MatchString

// Space is a temporary path, which is its holder's until [Space.Remove].
type Space struct {
	Path string
	lock *flock.Flock
}

// Folder makes a private folder among the system's temporary files. The purpose is a word in
// lower case, which shows in its name.
func Folder(purpose string) (*Space, error) {
	s, err := reserve(os.TempDir(), "trashgym-"+purpose+"-")
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(s.Path, 0o700); err != nil {
		return nil, errors.Join(err, s.Remove())
	}
	return s, nil
}

// Draft reserves a hidden name in dir, for a file or folder that the caller makes and then renames.
func Draft(dir string) (*Space, error) { return reserve(dir, ".trashgym-draft-") }

func reserve(dir, prefix string) (*Space, error) {
	Clear(dir)
	for {
		s := at(filepath.Join(dir, prefix+rand.Text()), os.O_CREATE|os.O_EXCL)
		locked, err := s.lock.TryLock()
		_, missing := os.Lstat(s.lock.Path())
		switch {
		case err != nil && missing != nil:
			return nil, err
		case err != nil:
			return s, nil //nolint:nilerr // This file system has no locks, so Clear cannot take this one either.
		case locked && !errors.Is(missing, fs.ErrNotExist):
			return s, nil
		}
		_ = s.lock.Close() // A Clear came between the making of the file and its locking.
	}
}

func at(path string, flags int) *Space {
	return &Space{path, flock.New(path+lockSuffix, flock.SetFlag(os.O_RDWR|flags))} // NFS locks only what is open for writing
}

// Remove deletes whatever is at the path. If that fails, a later [Clear] tries again.
func (s *Space) Remove() error {
	if err := os.RemoveAll(s.Path); err != nil {
		return errors.Join(err, s.lock.Close())
	}
	// The file goes while it is locked, which reserve relies on. Windows removes no file that anyone has open.
	stays := os.Remove(s.lock.Path()) != nil
	err := s.lock.Close()
	if stays {
		_ = os.Remove(s.lock.Path())
	}
	return err
}

// Clear removes from dir what dead programs have left, as far as it can. Making a space there does so too.
func Clear(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if isLock(e.Name()) && e.Type().IsRegular() {
			s := at(filepath.Join(dir, strings.TrimSuffix(e.Name(), lockSuffix)), 0)
			if abandoned, _ := s.lock.TryLock(); abandoned {
				_ = s.Remove()
			}
		}
	}
}
