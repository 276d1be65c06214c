package engine

import (
	"fmt"
	"strconv"

	"github.com/trashgym/trashgym/internal/terminal"
)

// protocolVersion rises when a program that speaks the old protocol would go wrong.
const protocolVersion = 1

// The kinds of order about a table.
const (
	opReset   = "reset"
	opStep    = "step"
	opBot     = "bot"
	opObserve = "observe"
	opText    = "text"
)

// order is an entry of a request.
type order struct {
	op    string
	table *table
	value int    // the seed, the action or the seat
	bot   string // its name
}

// seedOf returns a seed that every language can hold, and start its generator from.
func seedOf(bits uint64) int { return int(bits >> 33) }

func (o order) appendTo(b []byte) []byte {
	b = append(append(append(b, `{"op":"`...), o.op...), `","table":`...)
	b = strconv.AppendInt(b, int64(o.table.number), 10)
	switch o.op {
	case opReset:
		b = append(append(append(b, `,"rules":`...), o.table.game.rules...), `,"seed":`...)
	case opStep:
		b = append(b, `,"action":`...)
	case opBot:
		b = append(append(append(b, `,"name":"`...), o.bot...), `","seed":`...)
	default:
		b = append(b, `,"seat":`...)
	}
	return append(strconv.AppendInt(b, int64(o.value), 10), '}')
}

// refusal is an answer's "error".
type refusal string

func (r refusal) Error() string {
	return "it says: " + terminal.Safe(fmt.Sprintf("%.1000s", string(r)))
}

func miscounted(answers, orders int) error {
	return fmt.Errorf("it gave a list of %d answers to a list of %d orders", answers, orders)
}
