// Package remote is what a job's sender and its worker share with whatever carries it between them.
//
// The package that owns a kind of job packs it into a [Job] for a [Runner], and offers a [Handler]
// that does it. The carrier looks inside neither the job nor its result.
package remote

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// Width is how many jobs a sender has under way at most, and so how many threads it can feed.
const Width = 2048

// MaxBytes bounds an attachment and a result.
const MaxBytes = 1 << 30

// Job is a piece of work. It must be a pure function, since it may be done more than once.
type Job struct {
	Kind        string        // picks the handler
	Body        any           // is sent as JSON, and should be small
	Attachments []*Attachment // all that the body names; nil ones are skipped
}

// Attachment is data that many jobs may need. A body names it by its content, so that it is sent
// once, and a worker reads it with [Load].
type Attachment struct {
	Digest string `json:"sha256"`
	Size   int    `json:"size"`
	Data   []byte `json:"-"` // only the sender has it
}

// Attach makes an attachment of data, which must not change afterwards.
func Attach(data []byte) *Attachment { return &Attachment{digest(data), len(data), data} }

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Runner has jobs done elsewhere. It is safe for concurrent use.
type Runner interface {
	// Run returns what the job's handler made. That came over a network, so the caller checks it.
	Run(ctx context.Context, job Job) ([]byte, error)
	// Discard frees the room of an attachment that no job needs any more.
	Discard(a *Attachment)
}

// RunJSON runs a job whose result is a T as JSON.
func RunJSON[T any](ctx context.Context, r Runner, job Job) (result T, _ error) {
	made, err := r.Run(ctx, job)
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal(made, &result); err != nil {
		return result, fmt.Errorf("a worker's %s cannot be read: %.200w", job.Kind, err)
	}
	return result, nil
}

// Final is the text of an error that every attempt at a job would give. A job that fails with it
// is not tried again, and the error of [Runner.Run] wraps it.
type Final string

func (f Final) Error() string { return string(f) }

// Is goes by the text, so that a sentinel error is still itself on the other side.
func (f Final) Is(target error) bool { return target.Error() == string(f) }
