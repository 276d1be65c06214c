package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestRenameWaitsForAReaderOnWindows(t *testing.T) {
	defer func(was bool) { onWindows, renameOnce = was, os.Rename }(onWindows)
	for name, c := range map[string]struct {
		windows bool
		refusal error
		lasts   time.Duration
		written bool
	}{
		"a reader of the target":     {true, errAccessDenied, time.Second, true},
		"a scanner of the draft":     {true, errSharingViolation, time.Second, true},
		"a reader that stays":        {true, errAccessDenied, time.Minute, false},
		"another fault":              {true, syscall.ENOSPC, time.Millisecond, false},
		"that number on other hosts": {false, errAccessDenied, time.Millisecond, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			since := map[string]time.Time{}
			onWindows, renameOnce = c.windows, func(from, to string) error {
				if since[to].IsZero() {
					since[to] = time.Now()
				}
				if time.Since(since[to]) < c.lasts {
					return &os.LinkError{Op: "rename", Old: from, New: to, Err: c.refusal}
				}
				return os.Rename(from, to)
			}
			dir := t.TempDir()
			for _, err := range []error{Write(filepath.Join(dir, "file"), nil), CreateAll(filepath.Join(dir, "folder"))} {
				if c.written && err != nil || !c.written && (!errors.Is(err, c.refusal) || strings.Contains(err.Error(), "draft")) {
					t.Errorf("%s: the error is %v", name, err)
				}
			}
			if left, _ := os.ReadDir(dir); c.written && len(left) != 2 || !c.written && len(left) != 0 {
				t.Errorf("%s: the folder holds %v", name, left)
			}
		})
	}
}
