package envpipe

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/viewjson"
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
	opResetTo                       // a seed; a view follows the entries
	opAnswer                        // an action, for the decision that the entry numbers
)

type entry struct{ table, argument uint64 }

type request struct {
	op      operation
	entries []entry
	view    []byte // in JSON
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
	case r.op < opReset || r.op > opAnswer:
		return input.Errorf("a request has operation %d; protocol version %d has %d to %d", r.op, protocolVersion, opReset, opAnswer)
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
	if r.op == opResetTo {
		return r.readView(in)
	}
	return nil
}

func (r *request) readView(in io.Reader) error {
	var size uint32
	if err := binary.Read(in, le, &size); err != nil {
		return cutShort(err)
	}
	if size > viewjson.MaxBytes {
		return input.Errorf("a request has a view of %d bytes; the limit is %d", size, viewjson.MaxBytes)
	}
	r.view = resize(r.view, int(size))
	if _, err := io.ReadFull(in, r.view); err != nil {
		return cutShort(err)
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
	replyRows     replyKind = iota + 1
	replyJSON               // a list of descriptions, or the result of a match
	replyRefusal            // a refusal, in JSON
	replyQuestion           // decisions for the caller's own agents; the reply proper comes after the answer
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

// reply is a frame, header included, and the rows that go into it. Its memory is reused.
type reply struct {
	frame    []byte
	rows     env.Buffers
	statuses []byte        // of each row
	events   [][]env.Event // of each row, if they are kept
}

func rowSize(spec env.Spec) int {
	return 8*spec.Players + 4*spec.ObservationSize() + 4 + 1 + len(spec.Actions)
}

// start makes the frame one of this kind, and returns its body to be overwritten.
func (r *reply) start(kind replyKind, size int) []byte {
	r.frame = resize(r.frame, headerSize+size)
	le.PutUint32(r.frame, uint32(kind))
	le.PutUint32(r.frame[4:], uint32(size))
	return r.frame[headerSize:]
}

// addJSON puts a value at the end of the frame's body.
func (r *reply) addJSON(value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("writing a reply: %w", err)
	}
	r.frame = append(r.frame, text...)
	le.PutUint32(r.frame[4:], uint32(len(r.frame)-headerSize))
	return nil
}

func (r *reply) send(out io.Writer) error {
	if _, err := out.Write(r.frame); err != nil {
		return fmt.Errorf("writing a reply: %w", err)
	}
	return nil
}

// writeRows makes the frame from the rows. Each field has an array of its own, the widest first,
// so that all are aligned and a client can use them where they lie.
func (r *reply) writeRows() {
	b := &r.rows
	rest := r.start(replyRows, 8*len(b.Rewards)+4*len(b.Observations)+4*len(b.Seats)+len(r.statuses)+len(b.Masks))
	rest = rest[copy(rest, memory(b.Rewards)):]
	rest = rest[copy(rest, memory(b.Observations)):]
	for _, seat := range b.Seats {
		le.PutUint32(rest, uint32(seat))
		rest = rest[4:]
	}
	rest = rest[copy(rest, r.statuses):]
	copy(rest, memory(b.Masks))
}

// memory returns the bytes of s as they lie, which saves converting each number. That is their form
// on the wire, since every platform that the program is built for is little-endian.
func memory[T float32 | float64 | int32 | uint32 | bool](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

func resize[T any](s []T, size int) []T { return slices.Grow(s[:0], size)[:size] }
