package cluster

import (
	"errors"
	"io"
	"net"
	"regexp"
	"slices"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/trashgym/trashgym/internal/input"
)

// This file tells the troubles that pass, which are waited out, from settings that cannot work.

// isAbsence reports whether a failure to connect says only that no server is there yet. A proxy in
// front of one that is starting accepts the connection, and then closes it or stays silent.
func isAbsence(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	cutOff := errors.Is(err, io.EOF) || ok && slices.Contains([]string{"dial", "read", "write"}, op.Op)
	return errors.Is(err, nats.ErrNoServers) || cutOff && !errors.Is(err, nats.ErrTLS)
}

// dispensable matches the subjects that serve only for logs, or for clearing up.
var dispensable = regexp.MustCompile(`"(trashgym\.workers"|\$JS\.API\.(STREAM\.(NAMES|PURGE|DELETE)|CONSUMER\.DELETE))`)

// isVitalDenial reports whether the server has denied a subject without which no job gets done.
func isVitalDenial(err error) bool {
	return errors.Is(err, nats.ErrPermissionViolation) && !dispensable.MatchString(err.Error())
}

// answered reports whether err is JetStream's answer, with one of the codes.
func answered(err error, codes ...server.ErrorIdentifier) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, server.ErrorIdentifier(api.ErrorCode))
}

// refusal returns nil if a request to JetStream that failed with err may succeed later, as after
// an election. Otherwise it returns the error to stop with.
func (l *link) refusal(err error) error {
	_, isAnswer := errors.AsType[*jetstream.APIError](err)
	enabled, _ := l.conn.ConnectedServerJetStream()
	switch {
	case input.IsBad(err):
		return err
	case errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) && enabled:
		return input.Errorf("the account has no JetStream at %s; enable it for the account", l.address)
	case errors.Is(err, nats.ErrNoResponders) || answered(err, server.JSNotEnabledErr, server.JSNotEnabledForAccountErr):
		if enabled || !l.conn.IsConnected() {
			return nil
		}
		return input.Errorf("the server at %s has no JetStream; start it with --jetstream", l.address)
	case errors.Is(err, jetstream.ErrNotPullConsumer):
		return input.Errorf("the consumer %s of %s has a deliver_subject; it must be a pull consumer", consumerName, streamName)
	case !isAnswer, answered(err, server.JSClusterIncompleteErr, server.JSClusterNotAssignedErr, server.JSClusterNotAvailErr,
		server.JSClusterNotLeaderErr, server.JSStreamOfflineErr, server.JSConsumerOfflineErr,
		server.JSStreamNameExistErr, server.JSConsumerAlreadyExists, server.JSStreamNotFoundErr): // these three: another client came between
		return nil
	}
	return input.Errorf("JetStream at %s refuses: %w", l.address, err)
}

// checkQueue refuses the settings under which a command would wait for ever.
func checkQueue(s jetstream.StreamConfig, c jetstream.ConsumerConfig) error {
	const jobs, leastAckWait = jobsPrefix + "*.*", 100 * time.Millisecond
	takesJobs := func(filter string) bool { return server.SubjectMatchesFilter(jobs, filter) }
	stream := func(format string, a ...any) error { return input.Errorf("the stream "+streamName+" "+format, a...) }
	consumer := func(format string, a ...any) error {
		return input.Errorf("the consumer "+consumerName+" of "+streamName+" "+format, a...)
	}
	switch {
	case !slices.ContainsFunc(s.Subjects, takesJobs):
		return stream("has the subjects %q; it needs %s>", s.Subjects, jobsPrefix)
	case s.Retention == jetstream.LimitsPolicy:
		return stream("has retention=limits, which keeps jobs that are done; it must be workqueue")
	case s.Sealed:
		return stream("is sealed, so it takes no job; delete it")
	case s.NoAck:
		return stream("has no_ack, so a command cannot tell that a job is queued; turn that off")
	case s.SubjectTransform != nil:
		return stream("has a subject_transform, but a job's subject says where its result goes; remove that")
	case c.AckPolicy != jetstream.AckExplicitPolicy:
		return consumer("has another ack_policy than explicit, which would lose jobs")
	case c.AckWait < leastAckWait:
		return consumer("has ack_wait=%v; it must be at least %v", c.AckWait, leastAckWait)
	case c.MaxDeliver > 0 && c.MaxDeliver <= maxAttempts:
		return consumer("has max_deliver=%d, which would strand a job that fails; it must be -1, or at least %d", c.MaxDeliver, maxAttempts+1)
	case c.MaxRequestExpires > 0 && c.MaxRequestExpires < pullTime(c.AckWait):
		return consumer("has max_expires=%v; it must be 0, or at least %v, which is half of its ack_wait", c.MaxRequestExpires, pullTime(c.AckWait))
	case c.HeadersOnly:
		return consumer("has headers_only, so workers would get empty jobs; turn that off")
	case c.FilterSubject != "" && !takesJobs(c.FilterSubject), len(c.FilterSubjects) > 0 && !slices.ContainsFunc(c.FilterSubjects, takesJobs):
		return consumer("has a filter_subject that leaves out jobs; it must have none, or %s>", jobsPrefix)
	case len(c.PriorityGroups) > 0:
		return consumer("has priority_groups, and workers belong to none; remove them")
	}
	return nil
}
