package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
)

// FormatOf returns the format that a file's name stands for, or "".
func FormatOf(path string) Format {
	extension := strings.TrimPrefix(filepath.Ext(path), ".")
	format := Format(strings.ToLower(extension))
	if format != SVG && format != PNG {
		return ""
	}
	return format
}

// WriteFigures writes each chart as a file in dir, and returns their paths. It writes none if dir is "".
func (r *Report) WriteFigures(dir string, format Format) (paths []string, _ error) {
	if dir == "" {
		return nil, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, input.Errorf("--%s: %w", format, err)
	}
	for _, figure := range r.Figures() {
		path := filepath.Join(dir, figure.Name+"."+string(format))
		if err := atomicfile.Stream(path, func(w io.Writer) error { return figure.Write(w, format) }); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// WriteInRun draws a run into its own folder, and returns the page's path.
func WriteInRun(command CommandLine, dir string) (page string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // which is how gonum/plot reports data that it cannot draw
			err = fmt.Errorf("%v", cause)
		}
	}()
	r, err := Read(command, dir)
	if err != nil {
		return "", err
	}
	page = filepath.Join(dir, File)
	return page, r.WritePage(page)
}
