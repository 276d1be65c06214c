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

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/ppo"
)

// protocolVersion rises when a job or its result would be read differently.
const protocolVersion = 2

// maxAttempts is how often a job is handed out before it counts as one that always fails.
const maxAttempts = 5

// maxBytes bounds an object and a result.
const maxBytes = 1 << 30

// job is a message on the queue. It has one of the three kinds.
type job struct {
	Protocol      int    `json:"protocol"`
	Game          string `json:"game"`
	LayoutVersion int    `json:"layout_version"`
	RulesVersion  int    `json:"rules_version"`

	Match   *matchJob   `json:"match,omitempty"`
	Rollout *rolloutJob `json:"rollout,omitempty"`
	Trial   *trialJob   `json:"trial,omitempty"`
}

func newJob(spec env.Spec) job {
	return job{Protocol: protocolVersion, Game: spec.ID, LayoutVersion: spec.LayoutVersion, RulesVersion: spec.RulesVersion}
}

// parseJob refuses a job that this program would not play as its sender means it.
func parseJob(data []byte) (j job, _ error) {
	unreadable := json.Unmarshal(data, &j) // it goes on past a field of the wrong type
	if j.Protocol != protocolVersion && (j.Protocol != 0 || unreadable == nil) {
		return j, fmt.Errorf("the job is of protocol version %d, and this worker has version %d", j.Protocol, protocolVersion)
	}
	if unreadable != nil {
		return j, fmt.Errorf("the job cannot be read: %.200w", unreadable)
	}
	game, err := env.New(j.Game, nil)
	if err != nil {
		return j, err
	}
	if spec := game.Spec(); j.LayoutVersion != spec.LayoutVersion || j.RulesVersion != spec.RulesVersion {
		return j, fmt.Errorf("the job is for layout version %d and rules version %d of %s, and this worker has %d and %d",
			j.LayoutVersion, j.RulesVersion, spec.ID, spec.LayoutVersion, spec.RulesVersion)
	}
	return j, nil
}

// outcome is how a job went. It is the first line of a result, and what the job made is the rest.
type outcome struct {
	Worker    string `json:"worker"`
	Build     string `json:"build"`
	Failure   string `json:"failure,omitempty"`
	NotFinite bool   `json:"not_finite,omitempty"`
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
	case o.NotFinite:
		return o, nil, fmt.Errorf("on worker %s: %w", input.Quote(o.Worker), ppo.ErrNotFinite)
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
	if err != nil || h.Size > maxBytes || int(h.Offset) != len(a[h.Transfer]) {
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
