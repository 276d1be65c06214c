package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	if err := Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	full := errors.New("disk full")
	err := Stream(path, func(w io.Writer) error {
		_, _ = w.Write([]byte("half"))
		return full
	})
	data, _ := os.ReadFile(path)
	files, _ := os.ReadDir(dir)
	if !errors.Is(err, full) || string(data) != "old" || len(files) != 1 {
		t.Errorf("error %v, content %q, %d files", err, data, len(files))
	}
}
