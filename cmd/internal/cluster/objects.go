package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// objectLife is how long the store keeps anything, the marks that deleted objects leave included.
const objectLife = time.Hour

// objectRef is how a job names an object.
type objectRef struct {
	Name   string `json:"name"` // in its command's bucket
	Digest string `json:"sha256"`
	Size   int    `json:"size"`
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// transferTime is how long an object may take, on a link of a megabyte a second. Without a
// deadline the library would allow five seconds for any size.
func (l *link) transferTime(size int) time.Duration {
	return l.ackWait + time.Duration(size)*time.Microsecond
}

// object is data that a command's jobs need.
type object struct {
	objectRef
	data []byte

	mu   sync.Mutex
	seen time.Time // when it was last known to be in the store
}

func (c *Client) newObject(data []byte) *object {
	return &object{objectRef: objectRef{c.newName(), digest(data), len(data)}, data: data}
}

func (c *Client) newName() string { return strconv.FormatUint(c.names.Add(1), 10) }

// upload sees to it that o is in the store.
func (c *Client) upload(ctx context.Context, o *object) (err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Since(o.seen) < c.ackWait {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.transferTime(o.Size))
	defer cancel()
	if !o.seen.IsZero() {
		_, err = c.store.GetInfo(ctx, o.Name)
	}
	if o.seen.IsZero() || errors.Is(err, jetstream.ErrObjectNotFound) {
		err = c.put(ctx, o)
	}
	if err == nil {
		o.seen = time.Now()
	}
	return err
}

// discard deletes o in the background. If that fails, it goes with the bucket or with age.
func (c *Client) discard(o *object) {
	c.background.Go(func() { _ = c.store.Delete(context.Background(), o.Name) })
}

func (l *link) download(ctx context.Context, id commandID, ref objectRef) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, l.transferTime(ref.Size))
	defer cancel()
	store, err := l.js.ObjectStore(ctx, id.bucket())
	if err != nil {
		return nil, err
	}
	r, err := store.Get(ctx, ref.Name)
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // it was only read
	return io.ReadAll(io.LimitReader(r, int64(ref.Size)+1))
}

// cacheBytes bounds the objects that a worker keeps, by their size in the store.
const cacheBytes = 256 << 20

// cache keeps what a worker has made from objects, and drops the least recently used.
type cache struct {
	mu      sync.Mutex
	entries map[string]*cached
	bytes   int
	clock   int
}

func newCache() *cache { return &cache{entries: map[string]*cached{}} }

type cached struct {
	sync.Mutex // held while it is made, so that threads share one download
	value      any
	size, used int
}

func (c *cache) entry(key string, size int) *cached {
	const leastSize = 64 << 10 // which bounds the number of entries
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e == nil {
		e = &cached{size: max(size, leastSize)}
		for c.bytes += e.size; c.bytes > cacheBytes && len(c.entries) > 0; {
			c.dropOldest()
		}
		c.entries[key] = e
	}
	c.clock++
	e.used = c.clock
	return e
}

func (c *cache) dropOldest() {
	var oldest string
	used := c.clock + 1
	for key, e := range c.entries {
		if e.used < used {
			oldest, used = key, e.used
		}
	}
	c.bytes -= c.entries[oldest].size
	delete(c.entries, oldest)
}

// load returns what parse makes of an object. That is kept by the object's content, its own type
// and the variant, which stands for anything else that parse depends on.
func load[T any](ctx context.Context, t *task, ref objectRef, variant string, parse func([]byte) (*T, error)) (*T, error) {
	if ref.Size < 1 || ref.Size > maxBytes {
		return nil, fmt.Errorf("an object has 1 to %d bytes, not %d", maxBytes, ref.Size)
	}
	e := t.cache.entry(fmt.Sprintf("%T %q %s", parse, ref.Digest, variant), ref.Size)
	e.Lock()
	defer e.Unlock()
	if e.value == nil {
		data, err := t.fetch(ctx, ref)
		if err != nil {
			return nil, err
		}
		if digest(data) != ref.Digest {
			return nil, errors.New("an object in the store is not the one that the job names")
		}
		value, err := parse(data)
		if err != nil {
			return nil, err
		}
		e.value = value
	}
	return e.value.(*T), nil
}
