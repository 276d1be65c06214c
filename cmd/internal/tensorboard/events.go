package tensorboard

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"math"
	"math/bits"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// The fields of the message Event.
const (
	wallTimeField    = 1
	stepField        = 2
	fileVersionField = 3
	summaryField     = 5
	sessionLogField  = 7
)

// event begins the message Event.
func event(at time.Time, step int64) []byte {
	e := protowire.AppendTag(nil, wallTimeField, protowire.Fixed64Type)
	e = protowire.AppendFixed64(e, math.Float64bits(float64(at.UnixMicro())/1e6))
	return protowire.AppendVarint(protowire.AppendTag(e, stepField, protowire.VarintType), uint64(step))
}

// readEvent returns the step of a message that [event] began, and the field that follows it.
func readEvent(message []byte) (step int64, kind protowire.Number) {
	for {
		number, _, size := protowire.ConsumeField(message)
		if size < 0 || number > stepField {
			return step, number
		}
		if number == stepField {
			value, _ := protowire.ConsumeVarint(message[protowire.SizeTag(number):])
			step = int64(value)
		}
		message = message[size:]
	}
}

// restart makes TensorBoard's Python loader forget the points from this step on. It takes a run's
// first such event for a mere start, so there are two. The fast loader forgets by itself when a step comes again.
func restart(at time.Time, step int64) []byte {
	const statusField, start = 1, 1 // of SessionLog
	log := protowire.AppendVarint(protowire.AppendTag(nil, statusField, protowire.VarintType), start)
	return bytes.Repeat(record(field(event(at, step), sessionLogField, log)), 2)
}

func field(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

// record frames a message as a TFRecord: its length and then itself, each with a masked CRC-32C.
func record(message []byte) (framed []byte) {
	for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(message))), message} {
		sum := crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli))
		framed = binary.LittleEndian.AppendUint32(append(framed, part...), bits.RotateLeft32(sum, -15)+0xa282ead8)
	}
	return framed
}

// messages yields those of a file of records, as far as they are whole.
func messages(data []byte) iter.Seq[[]byte] {
	const header = 8 + 4 // the length and its checksum
	return func(yield func([]byte) bool) {
		for len(data) >= header {
			size := min(binary.LittleEndian.Uint64(data), uint64(len(data)-header))
			message := data[header:][:size]
			rest, whole := bytes.CutPrefix(data, record(message))
			if !whole || !yield(message) {
				return
			}
			data = rest
		}
	}
}
