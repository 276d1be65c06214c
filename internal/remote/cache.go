package remote

import "sync"

// cacheBytes bounds what a worker keeps, by the size of the attachments.
const cacheBytes = 256 << 20

// Cache keeps what a worker has made from attachments, and drops the least recently used.
type Cache struct {
	mu      sync.Mutex
	entries map[string]*cached
	bytes   int
	clock   int
}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{entries: map[string]*cached{}} }

type cached struct {
	sync.Mutex // held while it is made, so that threads share one download
	value      any
	size, used int
}

func (c *Cache) entry(key string, size int) *cached {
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

func (c *Cache) dropOldest() {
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
