package cluster

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/trashgym/trashgym/internal/input"
)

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
