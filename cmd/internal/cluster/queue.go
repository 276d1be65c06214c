package cluster

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The names on the server. They stay the same in every protocol, so that a refusal finds its way back.
const (
	streamName     = "TRASHGYM_JOBS"
	consumerName   = "workers"
	jobsPrefix     = "trashgym.jobs."    // then the command and the job's number
	resultsPrefix  = "trashgym.results." // likewise
	workersSubject = "trashgym.workers"
	bucketPrefix   = "trashgym_" // then the command
)

// commandID tells one run of a command from all others. It comes from rand.Text.
type commandID string

var isCommandID = regexp.MustCompile(`^[A-Z2-7]{26,64}$`).MatchString

func (id commandID) bucket() string { return bucketPrefix + string(id) }

// subject returns the subject of one job, or of all for "*".
func (id commandID) subject(prefix, job string) string { return prefix + string(id) + "." + job }

// firstBytes is the max_bytes of a new stream or bucket, in an account that requires one.
// That much is reserved at once. It holds thousands of jobs, and a bucket grows as needed.
const firstBytes = 4 << 20

// pullTime is how long a worker's request for a job stands. A restart of the server forgets it.
func pullTime(ackWait time.Duration) time.Duration { return ackWait / 2 }

// queue returns the consumer that all workers share. It makes what is missing, and leaves alone
// what is there, so an operator's changes stand. Those that cannot work are bad input.
func (l *link) queue(ctx context.Context) (jetstream.Consumer, error) {
	stream, err := l.js.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = l.makeStream(ctx)
	}
	if err != nil {
		return nil, err
	}
	consumer, err := stream.Consumer(ctx, consumerName)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		// The defaults would stop at 1,000 jobs in progress and 512 idle threads. MaxDeliver stays
		// unlimited: past it a job would lie in the stream, and only a lossy advisory would tell.
		consumer, err = stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: l.ackWait, MaxAckPending: -1, MaxWaiting: 1 << 17,
		})
	}
	if err != nil {
		return nil, err
	}
	return consumer, checkQueue(stream.CachedInfo().Config, consumer.CachedInfo().Config)
}

// makeStream gives the queue three replicas if the server allows it, so that it outlives any one node.
func (l *link) makeStream(ctx context.Context) (stream jetstream.Stream, err error) {
	for _, replicas := range []int{3, 1} {
		config := jetstream.StreamConfig{
			Name: streamName, Subjects: []string{jobsPrefix + ">"}, Retention: jetstream.WorkQueuePolicy, Replicas: replicas,
		}
		if stream, err = l.js.CreateStream(ctx, config); answered(err, server.JSStreamMaxBytesRequired) {
			config.MaxBytes, config.Discard = firstBytes, jetstream.DiscardNew
			stream, err = l.js.CreateStream(ctx, config)
		}
		if err == nil || l.refusal(err) == nil {
			break
		}
		if replicas > 1 && !answered(err, server.JSStreamReplicasNotSupportedErr) {
			l.log.Warn("cannot give the queue three replicas, so it will depend on one node", "error", err)
		}
	}
	return stream, err
}

// enqueue puts a job on the queue, unless it is there already.
func (l *link) enqueue(ctx context.Context, subject string, job []byte) error {
	_, err := l.js.Publish(ctx, subject, job, jetstream.WithExpectLastSequencePerSubject(0))
	if answered(err, server.JSStreamWrongLastSequenceErrF, server.JSStreamWrongLastSequenceConstantErr) { // a replicated stream may give the second
		return nil
	}
	return err
}

// clearUp removes a command's jobs and objects.
func (l *link) clearUp(ctx context.Context, id commandID) error {
	stream, err := l.js.Stream(ctx, streamName)
	if err == nil {
		err = stream.Purge(ctx, jetstream.WithPurgeSubject(id.subject(jobsPrefix, "*")))
	}
	if err == nil {
		err = l.js.DeleteObjectStore(ctx, id.bucket())
	}
	if err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
		return fmt.Errorf("cannot clear up on the NATS server: %w", err)
	}
	return nil
}

// clearUpAfterOthers removes what killed commands have left. One that was only cut off puts it back.
func (l *link) clearUpAfterOthers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, l.ackWait)
	defer cancel()
	for bucket := range l.js.ObjectStoreNames(ctx).Name() {
		if id, ok := strings.CutPrefix(bucket, bucketPrefix); ok && isCommandID(id) {
			if _, err := l.ask(ctx, commandID(id).subject(resultsPrefix, "0"), nil, l.beat()); errors.Is(err, nats.ErrNoResponders) {
				_ = l.clearUp(ctx, commandID(id)) // the next command tries again
			}
		}
	}
}
