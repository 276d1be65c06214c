package imitate

import (
	"bytes"
	"fmt"

	"github.com/trashgym/trashgym/internal/textfile"
)

// numberedLine is a line that is not blank, and where it stands.
type numberedLine struct {
	path   string
	number int
	text   []byte
}

// readLines gives visit the lines of the files, in groups of one size but for the last.
// Where one file ends and the next begins makes no difference.
func readLines(paths []string, size int, visit func([]numberedLine) error) error {
	var group []numberedLine
	add := func(l numberedLine) error {
		group = append(group, l)
		if len(group) < size {
			return nil
		}
		full := group
		group = nil
		return visit(full)
	}
	for _, path := range paths {
		if err := readFile(path, add); err != nil {
			return err
		}
	}
	return visit(group)
}

func readFile(path string, visit func(numberedLine) error) error {
	file, err := textfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	lines := textfile.Lines(file, maxLine)
	for number := 1; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := visit(numberedLine{path, number, bytes.Clone(lines.Bytes())}); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
