package bridge

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// Handle stands for a Go value outside Go. It is never 0, and never used twice, so one that is
// stale or made up gets an error where a pointer would crash.
type Handle uint64

// Handles holds values for another language. The zero value is empty, and it is safe to share.
type Handles[T any] struct {
	last   atomic.Uint64
	values sync.Map
}

// Add holds value until its handle is removed.
func (h *Handles[T]) Add(value T) Handle {
	handle := Handle(h.last.Add(1))
	h.values.Store(handle, value)
	return handle
}

// Get returns the value of a handle.
func (h *Handles[T]) Get(handle Handle) (value T, err error) {
	held, ok := h.values.Load(handle)
	if !ok {
		return value, fmt.Errorf("handle %d has been freed, or was never given out", handle)
	}
	return held.(T), nil
}

// Remove lets go of a value, if the handle has one.
func (h *Handles[T]) Remove(handle Handle) { h.values.Delete(handle) }

// Guard returns f's error, or its panic as one: a panic would end the program that embeds us.
func Guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a fault in trashgym: %v", p)
		}
	}()
	return f()
}
