package envpipe

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
)

const (
	protocolName = "trashgym-env"
	// protocolVersion rises when a client that speaks the old protocol would go wrong.
	protocolVersion = 1

	maxTables  = 1 << 16
	maxEntries = 1 << 14 // in one request
	maxReply   = 1 << 28 // bytes; it lowers maxEntries for a game with a huge observation

	headerSize = 8
	entrySize  = 16
)

var le = binary.LittleEndian

// greeting is the line of JSON that comes before all frames.
type greeting struct {
	Protocol        string            `json:"protocol"`
	ProtocolVersion int               `json:"protocol_version"`
	Version         string            `json:"version"`
	Game            env.Spec          `json:"game"`
	ObservationSize int               `json:"observation_size"`
	MaxTables       int               `json:"max_tables"`
	MaxEntries      int               `json:"max_entries"`
	Checksums       map[string]string `json:"checksums,omitempty"`
}

// operation is what a request does at each of its tables.
type operation uint32

const (
	opReset    operation = iota + 1 // the argument is a seed
	opStep                          // an action
	opCopy                          // the table to copy from
	opLook                          // a seat
	opDescribe                      // a seat
)

type entry struct{ table, argument uint64 }

type request struct {
	op      operation
	entries []entry
	raw     []byte
}

// read returns io.EOF if the stream ends between requests. After any other error it is out of step.
func (r *request) read(in io.Reader, limit int) error {
	var header [headerSize]byte
	if _, err := io.ReadFull(in, header[:]); errors.Is(err, io.EOF) {
		return io.EOF
	} else if err != nil {
		return cutShort(err)
	}
	r.op = operation(le.Uint32(header[:]))
	count := le.Uint32(header[4:])
	switch {
	case r.op < opReset || r.op > opDescribe:
		return input.Errorf("a request has operation %d; protocol version %d has %d to %d", r.op, protocolVersion, opReset, opDescribe)
	case count > uint32(limit):
		return input.Errorf("a request has %d entries; the limit is %d", count, limit)
	}
	r.raw = resize(r.raw, int(count)*entrySize)
	if _, err := io.ReadFull(in, r.raw); err != nil {
		return cutShort(err)
	}
	r.entries = r.entries[:0]
	for raw := range slices.Chunk(r.raw, entrySize) {
		r.entries = append(r.entries, entry{le.Uint64(raw), le.Uint64(raw[8:])})
	}
	return nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return input.Errorf("the input ends in the middle of a request")
	}
	return fmt.Errorf("reading a request: %w", err)
}

// replyKind is what the body of a reply holds.
type replyKind uint32

const (
	replyRows    replyKind = iota + 1
	replyJSON              // a list of descriptions
	replyRefusal           // a refusal, in JSON
)

type description struct {
	View env.View `json:"view"`
	Text string   `json:"text"`
}

// refusal answers a request that is well framed but cannot be obeyed. Nothing has changed.
type refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// The codes of refusals.
const (
	illegalAction = "illegal_action"
	needsReset    = "needs_reset"
	badRequest    = "bad_request"
)

func refuse(code, format string, args ...any) *refusal {
	return &refusal{code, fmt.Sprintf(format, args...)}
}

// status tells whether and how the game at a table has ended.
type status uint8

const (
	running status = iota
	finished
	truncated
	forfeited
)

// row is one table as one seat finds it.
type row struct {
	rewards     []float64
	observation []float32
	seat        int
	status      status
	mask        env.Mask
}

// reply is a frame, header included, whose memory is reused.
type reply struct {
	players, inputs, actions int
	frame                    []byte
	rows                     int
}

func (r *reply) rowSize() int { return 8*r.players + 4*r.inputs + 4 + 1 + r.actions }

// start makes the frame one of this kind, and returns its body to be overwritten.
func (r *reply) start(kind replyKind, size int) []byte {
	r.frame = resize(r.frame, headerSize+size)
	le.PutUint32(r.frame, uint32(kind))
	le.PutUint32(r.frame[4:], uint32(size))
	return r.frame[headerSize:]
}

func (r *reply) startRows(n int) {
	r.rows = n
	r.start(replyRows, n*r.rowSize())
}

// put writes row i. Each field has an array of its own, the widest first, so that all are aligned
// and a client can use them where they lie.
func (r *reply) put(i int, w row) {
	rest := r.frame[headerSize:]
	next := func(size int) []byte {
		cell := rest[i*size : (i+1)*size]
		rest = rest[r.rows*size:]
		return cell
	}
	rewards, observation, seat, status, mask := next(8*r.players), next(4*r.inputs), next(4), next(1), next(r.actions)
	for j, x := range w.rewards {
		le.PutUint64(rewards[8*j:], math.Float64bits(x))
	}
	for j, x := range w.observation {
		le.PutUint32(observation[4*j:4*j+4], math.Float32bits(x))
	}
	le.PutUint32(seat, uint32(w.seat))
	status[0] = byte(w.status)
	clear(mask)
	for a := range w.mask.All() {
		mask[a] = 1
	}
}

func resize(b []byte, size int) []byte { return slices.Grow(b[:0], size)[:size] }
