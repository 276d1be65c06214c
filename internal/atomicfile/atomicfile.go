// Package atomicfile writes files that are whole or absent, whenever the program dies.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Write replaces the file at path with data.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream replaces the file at path with what fill writes. If fill fails, the file stays as it was.
// Until then the data is in a hidden draft beside it. If the program is killed, the next write to
// that folder removes the draft.
func Stream(path string, fill func(io.Writer) error) error {
	var failed error
	err := replace(path, func(w io.Writer) error {
		failed = fill(namedWriter{w, path})
		return failed
	})
	switch _, named := errors.AsType[*writeError](err); {
	case err == nil || named:
		return err
	case failed != nil: // it may be about another file
		return &writeError{path, err}
	}
	return newWriteError(path, err)
}

// writeError names the file that was asked for, since that of its draft would mean nothing to a user.
type writeError struct {
	path  string
	cause error
}

func newWriteError(path string, err error) error {
	if draft, ok := errors.AsType[*fs.PathError](err); ok {
		err = draft.Err
	} else if draft, ok := errors.AsType[*os.LinkError](err); ok {
		err = draft.Err
	}
	return &writeError{path, err}
}

func (e *writeError) Error() string { return fmt.Sprintf("writing %s: %v", e.path, e.cause) }
func (e *writeError) Unwrap() error { return e.cause }

type namedWriter struct {
	draft io.Writer
	path  string
}

func (w namedWriter) Write(data []byte) (int, error) {
	n, err := w.draft.Write(data)
	if err != nil {
		err = newWriteError(w.path, err)
	}
	return n, err
}
