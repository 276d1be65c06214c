package cluster

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
)

// objectLife is how long the store keeps anything, the marks that deleted objects leave included.
const objectLife = time.Hour

// openBucket returns the command's bucket. It makes one that is missing with the queue's replicas
// and placement, so that it survives whatever the queue does.
func (c *Client) openBucket(ctx context.Context) (jetstream.ObjectStore, error) {
	store, err := c.js.ObjectStore(ctx, c.id.bucket())
	if !errors.Is(err, jetstream.ErrBucketNotFound) {
		return store, err
	}
	queue, err := c.js.Stream(ctx, streamName)
	if err != nil {
		return nil, err
	}
	like := queue.CachedInfo().Config
	config := jetstream.ObjectStoreConfig{Bucket: c.id.bucket(), TTL: objectLife, Replicas: like.Replicas, Placement: like.Placement}
	if store, err = c.js.CreateObjectStore(ctx, config); answered(err, server.JSStreamMaxBytesRequired) {
		config.MaxBytes = firstBytes
		return c.js.CreateObjectStore(ctx, config)
	}
	return store, err
}

// put stores o, and enlarges a bucket that is full.
func (c *Client) put(ctx context.Context, o *object) error {
	c.putting.Lock() // or each of several objects would enlarge it
	defer c.putting.Unlock()
	meta := jetstream.ObjectMeta{Name: o.name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(c.partSize())}}
	for {
		_, err := c.store.Put(ctx, meta, bytes.NewReader(o.Data))
		if !answered(err, server.JSStreamStoreFailedF) || !strings.Contains(err.Error(), server.ErrMaxBytes.Error()) {
			return err
		}
		if err := c.enlargeBucket(ctx, o.Size); err != nil {
			return err
		}
	}
}

func (c *Client) enlargeBucket(ctx context.Context, size int) error {
	stream, err := c.js.Stream(ctx, "OBJ_"+c.id.bucket())
	if err != nil {
		return err
	}
	config := stream.CachedInfo().Config
	config.MaxBytes += int64(max(size, firstBytes))
	if _, err = c.js.UpdateStream(ctx, config); err != nil && c.refusal(err) != nil {
		return input.Errorf("the command's policies need a bucket with max_bytes=%d; raise the account's limits at %s: %w", config.MaxBytes, c.address, err)
	}
	return err
}

// transferTime is how long an object may take, on a link of a megabyte a second. Without a
// deadline the library would allow five seconds for any size.
func (l *link) transferTime(size int) time.Duration {
	return l.ackWait + time.Duration(size)*time.Microsecond
}

// object is an attachment in the command's bucket.
type object struct {
	*remote.Attachment
	name string // not its digest, since the same content may be attached again after a Discard

	mu   sync.Mutex
	seen time.Time // when it was last known to be in the store
}

func (c *Client) objectOf(a *remote.Attachment) *object {
	o, _ := c.objects.LoadOrStore(a, &object{Attachment: a, name: c.newName()})
	return o.(*object)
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
		_, err = c.store.GetInfo(ctx, o.name)
	}
	if o.seen.IsZero() || errors.Is(err, jetstream.ErrObjectNotFound) {
		err = c.put(ctx, o)
	}
	if err == nil {
		o.seen = time.Now()
	}
	return err
}

// Discard deletes an attachment in the background. If that fails, it goes with the bucket or with age.
func (c *Client) Discard(a *remote.Attachment) {
	if o, ok := c.objects.LoadAndDelete(a); ok {
		c.background.Go(func() { _ = c.store.Delete(context.Background(), o.(*object).name) })
	}
}

func (l *link) download(ctx context.Context, id commandID, name string, size int) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, l.transferTime(size))
	defer cancel()
	store, err := l.js.ObjectStore(ctx, id.bucket())
	if err != nil {
		return nil, err
	}
	r, err := store.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // it was only read
	return io.ReadAll(io.LimitReader(r, int64(size)+1))
}
