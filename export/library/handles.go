//go:build cgo || js

package library

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/trashgym/trashgym/export/bridge"
)

var policies handles[bridge.Policy]

// handle stands for a Go value outside Go. It is never 0, and never used twice, so one that is
// stale or made up gets an error where a pointer would crash.
type handle uint64

// handles holds values for another language. The zero value is empty, and it is safe to share.
type handles[T any] struct {
	last   atomic.Uint64
	values sync.Map
}

func (hs *handles[T]) add(value T) handle {
	h := handle(hs.last.Add(1))
	hs.values.Store(h, value)
	return h
}

func (hs *handles[T]) get(h handle) (value T, err error) {
	held, ok := hs.values.Load(h)
	if !ok {
		return value, fmt.Errorf("handle %d has been freed, or was never given out", h)
	}
	return held.(T), nil
}

// remove lets go of a value, if the handle has one.
func (hs *handles[T]) remove(h handle) { hs.values.Delete(h) }

// guard returns f's error, or its panic as one: a panic would end the program that embeds us.
func guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a fault in trashgym or in the game: %v", p)
		}
	}()
	return f()
}
