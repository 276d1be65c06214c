package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/trashgym/trashgym/internal/input"
)

func TestCreateAllWritesAllOrNone(t *testing.T) {
	root := t.TempDir()
	file := func(name string) File { return File{name, []byte(name)} }
	for _, c := range []struct {
		dir     string
		files   []File
		refused bool
	}{
		{"new/deep/", []File{file("a"), file("b")}, false},
		{"new/deep", []File{file("c")}, false},
		{"new/deep", []File{file("d"), {"b", []byte("other")}}, true},
		{"new/deep/a", []File{file("d")}, true},
		{"new/deep/a/under", []File{file("d")}, true},
		{"failed", []File{file("a"), file("no/folder")}, true},
	} {
		if err := CreateAll(root+"/"+c.dir, c.files...); input.IsBad(err) != c.refused || !c.refused && err != nil {
			t.Errorf("%s in %s: the error is %v", c.files, c.dir, err)
		}
	}
	var found []string
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(root, path)) // a folder has none
		found = append(found, path+"="+string(data))
		return err
	})
	if want := []string{".=", "new=", "new/deep=", "new/deep/a=a", "new/deep/b=b", "new/deep/c=c"}; err != nil || !slices.Equal(found, want) {
		t.Errorf("the folder holds %q (error %v), want %q", found, err, want)
	}
}
