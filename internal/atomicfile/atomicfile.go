// Package atomicfile writes files that are whole or absent, whenever the program dies.
package atomicfile

import (
	"fmt"
	"io"
)

// Write replaces the file at path with data.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream replaces the file at path with what fill writes. If fill fails, the file stays as it was.
// Until then the data is in a file beside it, whose name is a dot, the same name and some digits.
func Stream(path string, fill func(io.Writer) error) error {
	if err := replace(path, fill); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
