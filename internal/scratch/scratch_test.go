package scratch

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

const holderVariable = "TRASHGYM_TEST_HOLDER"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func touch(path string) {
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		panic(err)
	}
}

// TestMain can be a program that holds a folder and a draft until its standard input ends.
func TestMain(m *testing.M) {
	if os.Getenv(holderVariable) == "" {
		m.Run()
		return
	}
	folder, draft := must(Folder("test")), must(Draft(os.TempDir()))
	touch(filepath.Join(folder.Path, "file"))
	touch(draft.Path)
	fmt.Println("holding")
	must(io.Copy(io.Discard, os.Stdin))
	_, _ = folder.Remove(), draft.Remove()
}

func startHolder(t *testing.T) (kill func()) {
	c := exec.Command(os.Args[0])
	c.Env = append(os.Environ(), holderVariable+"=1")
	must(c.StdinPipe())
	out := must(c.StdoutPipe())
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() { _, _ = c.Process.Kill(), c.Wait() }
	t.Cleanup(kill)
	must(bufio.NewReader(out).ReadString('\n'))
	return kill
}

func list(dir string) (names []string) {
	for _, e := range must(os.ReadDir(dir)) {
		names = append(names, e.Name())
	}
	return names
}

func TestOnlyWhatAKilledProgramLeftIsCleared(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	for _, theirs := range []string{".lock", "trashgym-nats-1", "trashgym-nats-1.lock", ".games.jsonl123", "trashgym-test-AAAAAAAAAAAAAAAAAAAAAAAAAA"} {
		touch(filepath.Join(dir, theirs))
	}
	startHolder(t)
	ours := must(Folder("test"))
	defer ours.Remove() //nolint:errcheck // the test's folder goes anyway
	want := list(dir)

	for name, next := range map[string]func() (*Space, error){
		"folder": func() (*Space, error) { return Folder("other") },
		"draft":  func() (*Space, error) { return Draft(dir) },
	} {
		startHolder(t)()
		if got := list(dir); len(got) != len(want)+4 {
			t.Fatalf("a killed program left %q", got)
		}
		if err := must(next()).Remove(); err != nil || !slices.Equal(list(dir), want) {
			t.Errorf("after the next %s there is %q (error %v), want %q", name, list(dir), err, want)
		}
	}
}

func TestSpacesThatAreMadeAtOnceSpareEachOther(t *testing.T) {
	dir := t.TempDir()
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for range 100 {
				s := must(Draft(dir))
				touch(s.Path)
				Clear(dir)
				for _, path := range []string{s.Path, s.Path + lockSuffix} {
					if _, err := os.Stat(path); err != nil {
						t.Error(err)
					}
				}
				_ = s.Remove()
			}
		})
	}
	all.Wait()
	if Clear(dir); len(list(dir)) > 0 {
		t.Errorf("%q is left", list(dir))
	}
}
