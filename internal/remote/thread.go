package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

// Handler does one kind of job. The body came over a network, so it trusts nothing in that.
type Handler func(ctx context.Context, t *Thread, body []byte) ([]byte, error)

// Handlers holds a handler for each kind of job.
type Handlers map[string]Handler

// Handle returns the handler of a job whose body is a B.
func Handle[B any](do func(ctx context.Context, t *Thread, body B) ([]byte, error)) Handler {
	return func(ctx context.Context, t *Thread, text []byte) ([]byte, error) {
		var body B
		if err := json.Unmarshal(text, &body); err != nil {
			return nil, fmt.Errorf("the job cannot be read: %.200w", err)
		}
		return do(ctx, t, body)
	}
}

// Thread is a thread of a worker, as handlers see it. It does one job at a time.
type Thread struct {
	Cache *Cache // shared by the worker's threads
	// Fetch gets the data of an attachment of the present job.
	Fetch func(context.Context, *Attachment) ([]byte, error)
	// Kept is what a handler left for the next job to reuse, such as buffers.
	Kept io.Closer
}

// Keep closes what the thread has kept, and keeps next, which may be nil.
func (t *Thread) Keep(next io.Closer) {
	if t.Kept != nil {
		_ = t.Kept.Close() // its results have been sent
	}
	t.Kept = next
}

// Load returns what parse makes of an attachment. That is cached by the content, its own type and
// the variant, which stands for anything else that parse depends on. Threads share it.
func Load[T any](ctx context.Context, t *Thread, a *Attachment, variant string, parse func([]byte) (*T, error)) (*T, error) {
	if a == nil || a.Size < 1 || a.Size > MaxBytes {
		return nil, fmt.Errorf("the job needs an attachment of 1 to %d bytes", MaxBytes)
	}
	e := t.Cache.entry(fmt.Sprintf("%T %q %s", parse, a.Digest, variant), a.Size)
	e.Lock()
	defer e.Unlock()
	if e.value == nil {
		data, err := t.Fetch(ctx, a)
		if err != nil {
			return nil, err
		}
		if digest(data) != a.Digest {
			return nil, errors.New("an attachment is not the one that the job names")
		}
		value, err := parse(data)
		if err != nil {
			return nil, err
		}
		e.value = value
	}
	return e.value.(*T), nil
}

// cacheBytes bounds what a worker keeps, by the size of the attachments.
const cacheBytes = 256 << 20

// Cache keeps what a worker has made from attachments. The zero value is ready.
type Cache struct {
	mu      sync.Mutex
	entries []*cached // the least recently used first
	bytes   int
}

type cached struct {
	sync.Mutex // held while it is made, so that threads share one download
	key        string
	size       int
	value      any
}

func (c *Cache) entry(key string, size int) *cached {
	const leastSize = 64 << 10 // which bounds the number of entries
	c.mu.Lock()
	defer c.mu.Unlock()
	e := &cached{key: key, size: max(size, leastSize)}
	if i := slices.IndexFunc(c.entries, func(e *cached) bool { return e.key == key }); i >= 0 {
		e = c.entries[i]
		c.drop(i)
	}
	for c.bytes+e.size > cacheBytes && len(c.entries) > 0 {
		c.drop(0)
	}
	c.entries, c.bytes = append(c.entries, e), c.bytes+e.size
	return e
}

func (c *Cache) drop(i int) {
	c.bytes -= c.entries[i].size
	c.entries = slices.Delete(c.entries, i, i+1)
}
