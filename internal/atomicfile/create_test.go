package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
)

func TestCreateNeverOverwrites(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	broken := errors.New("broken")
	if err := Create(path, func(io.Writer) error { return broken }); !errors.Is(err, broken) {
		t.Errorf("a failing fill: %v", err)
	}
	if err := Create(path, func(io.Writer) error { return Write(path, []byte("theirs")) }); !input.IsBad(err) {
		t.Errorf("a path taken meanwhile: %v", err)
	}
	for _, bad := range []string{path, filepath.Join(dir, "no", "folder")} {
		if err := Create(bad, func(io.Writer) error { return broken }); !input.IsBad(err) {
			t.Errorf("%s: %v", bad, err)
		}
	}
	left, _ := os.ReadDir(dir)
	if data, _ := os.ReadFile(path); string(data) != "theirs" || len(left) != 1 {
		t.Errorf("the file holds %q, and the folder %v", data, left)
	}
}
