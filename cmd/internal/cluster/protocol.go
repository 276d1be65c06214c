package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/remote"
)

// protocolVersion rises when a job or its result would be read differently.
const protocolVersion = 4

// maxAttempts is how often a job is handed out before it counts as one that always fails.
const maxAttempts = 5

// job is a remote.Job as a message on the queue.
type job struct {
	Protocol int               `json:"protocol"`
	Kind     string            `json:"kind"`
	Body     json.RawMessage   `json:"body"`
	Objects  map[string]string `json:"objects,omitempty"` // by digest, each attachment's name in the command's bucket
}

// parseJob refuses a job that this program would not read as its sender means it.
func parseJob(data []byte) (j job, _ error) {
	unreadable := json.Unmarshal(data, &j) // it goes on past a field of the wrong type
	if j.Protocol != protocolVersion && (j.Protocol != 0 || unreadable == nil) {
		return j, fmt.Errorf("the job is of protocol version %d, and this worker has version %d", j.Protocol, protocolVersion)
	}
	if unreadable != nil {
		return j, fmt.Errorf("the job cannot be read: %.200w", unreadable)
	}
	return j, nil
}

// outcome is how a job went. It is the first line of a result, and what the job made is the rest.
type outcome struct {
	Worker  string `json:"worker"`
	Build   string `json:"build"`
	Failure string `json:"failure,omitempty"`
	Final   bool   `json:"final,omitempty"` // the failure is a remote.Final
}

func (o outcome) with(made []byte) []byte {
	line, _ := json.Marshal(o) // strings always encode
	return append(append(line, '\n'), made...)
}

func parseResult(data []byte) (o outcome, made []byte, _ error) {
	line, made, _ := bytes.Cut(data, []byte("\n"))
	if err := json.Unmarshal(line, &o); err != nil {
		return o, nil, fmt.Errorf("a worker's result cannot be read: %.200w", err)
	}
	switch {
	case o.Final:
		return o, nil, fmt.Errorf("on worker %s: %w", input.Quote(o.Worker), remote.Final(fmt.Sprintf("%.2000s", o.Failure)))
	case o.Failure != "":
		return o, nil, fmt.Errorf("a job failed %d times, last on worker %s: %.2000s", maxAttempts, input.Quote(o.Worker), o.Failure)
	}
	return o, made, nil
}

// A result may be over the server's payload limit, so it goes to the command in parts, each a
// request that begins with this. An empty request only asks whether the job is still wanted.
type partHeader struct {
	Transfer     uint64 // the same for all parts of one sending
	Offset, Size uint32
}

// The command's answers.
const (
	answerWanted = "wanted"
	answerDone   = "done"
)

// ask sends a request to a command, and reports whether that still waits for the job.
func (l *link) ask(ctx context.Context, subject string, part []byte, patience time.Duration) (wanted bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answer, err := l.conn.RequestWithContext(ctx, subject, part)
	return err == nil && string(answer.Data) == answerWanted, err
}

// partSize keeps well under the payload limit. Small parts also keep many workers at once from
// filling the server's buffer for the command, which would get it cut off as a slow consumer.
func (l *link) partSize() int { return int(min(l.conn.MaxPayload()/2, 256<<10)) }

// send returns nil once the command has a result for the job: this one, or another.
func (l *link) send(ctx context.Context, subject string, result []byte) error {
	header := partHeader{Transfer: rand.Uint64(), Size: uint32(len(result))}
	for part := []byte(nil); len(result) > 0; {
		n := min(len(result), l.partSize())
		part, _ = binary.Append(part[:0], binary.LittleEndian, header) // its size is fixed
		if wanted, err := l.ask(ctx, subject, append(part, result[:n]...), l.ackWait); !wanted {
			return err
		}
		result, header.Offset = result[n:], header.Offset+uint32(n)
	}
	return errors.New("a part of the result was lost")
}

// assembly holds the unfinished results of one job, by transfer.
type assembly map[uint64][]byte

// add takes in a part, and returns the result if that is now whole.
func (a assembly) add(part []byte) []byte {
	var h partHeader
	n, err := binary.Decode(part, binary.LittleEndian, &h)
	if err != nil || h.Size > remote.MaxBytes || int(h.Offset) != len(a[h.Transfer]) {
		return nil
	}
	result := append(a[h.Transfer], part[n:]...) //nolint:gocritic // it is stored only while it is unfinished
	delete(a, h.Transfer)
	if len(result) == int(h.Size) {
		return result
	}
	if len(result) < int(h.Size) {
		a[h.Transfer] = result
	}
	return nil
}
