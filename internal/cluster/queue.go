package cluster

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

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

// queue returns the consumer that all workers share. It makes what is missing, and leaves alone
// what is there, so an operator's changes stand.
func (l *link) queue(ctx context.Context) (jetstream.Consumer, error) {
	stream, err := l.js.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{jobsPrefix + ">"}, Retention: jetstream.WorkQueuePolicy,
		})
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
	return consumer, err
}

// enqueue puts a job on the queue, unless it is there already.
func (l *link) enqueue(ctx context.Context, subject string, job []byte) error {
	_, err := l.js.Publish(ctx, subject, job, jetstream.WithExpectLastSequencePerSubject(0))
	if api, ok := errors.AsType[*jetstream.APIError](err); ok && (api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence ||
		api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant) { // which a replicated stream may give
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
