// Package parallel runs short parallel loops one after another.
//
// A minibatch takes well under a millisecond and needs three of them. Waking a sleeping thread
// would take a good part of that, so the members spin for a moment before they sleep.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a member spins.
const patience = 200 * time.Microsecond

// Team is a caller and its helper goroutines.
type Team struct {
	size    int
	last    *loop
	helpers sync.WaitGroup
}

// loop is a call of Each, and a link in the chain of them that the helpers follow.
type loop struct {
	n          int
	body       func(member, i int)
	next       *loop   // nil ends the chain
	shares     []share // by member
	ended      atomic.Int64
	open, done signal
}

// share counts the calls that have been claimed in one member's part of a loop.
type share struct {
	claimed atomic.Int64
	_       [56]byte // to fill a cache line
}

func newLoop() *loop {
	return &loop{open: signal{c: make(chan struct{})}, done: signal{c: make(chan struct{})}}
}

// New starts a team of the given size, which counts the caller.
func New(size int) *Team {
	first := newLoop()
	t := &Team{size: size, last: first}
	for member := 1; member < size; member++ {
		t.helpers.Add(1)
		go t.help(member, first)
	}
	return t
}

func (t *Team) help(member int, l *loop) {
	defer t.helpers.Done()
	for ; l != nil; l = l.next {
		l.open.wait()
		l.work(member)
	}
}

// Size returns the number of members.
func (t *Team) Size() int { return t.size }

// Each calls body for each i below n, and returns when all calls have. Calls at the same time
// have different members, from 0 to Size-1. Only one goroutine calls Each.
func (t *Team) Each(n int, body func(member, i int)) {
	if n == 0 {
		return
	}
	l := t.last
	l.n, l.body, l.shares, l.next = n, body, make([]share, t.size), newLoop()
	t.last = l.next
	l.open.fire()
	l.work(0)
	l.done.wait()
}

// Close ends the helpers.
func (t *Team) Close() {
	t.last.open.fire()
	t.helpers.Wait()
}

// work does the member's own share, and then helps with the others'. So in loops over the same
// data, each core mostly meets the part that its cache already holds.
func (l *loop) work(member int) {
	size, calls := len(l.shares), 0
	for turn := range size {
		owner := (member + turn) % size
		first, end := owner*l.n/size, (owner+1)*l.n/size
		for {
			i := first + int(l.shares[owner].claimed.Add(1)) - 1
			if i >= end {
				break
			}
			l.body(member, i)
			calls++
		}
	}
	if calls > 0 && l.ended.Add(int64(calls)) == int64(l.n) {
		l.done.fire()
	}
}

// signal is an event that happens once.
type signal struct {
	fired atomic.Bool
	c     chan struct{}
}

func (s *signal) fire() {
	s.fired.Store(true)
	close(s.c)
}

func (s *signal) wait() {
	for start := time.Now(); time.Since(start) < patience; runtime.Gosched() {
		for range 2000 {
			if s.fired.Load() {
				return
			}
		}
	}
	<-s.c
}
