// Package team runs short parallel loops one after another.
//
// A minibatch takes well under a millisecond and needs three of them. Waking a sleeping thread
// would take a good part of that, so the members spin for a moment before they sleep.
package team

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
	n              int64
	body           func(member, i int)
	next           *loop // nil ends the chain
	claimed, ended atomic.Int64
	open, done     signal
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
	l.n, l.body, l.next = int64(n), body, newLoop()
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

func (l *loop) work(member int) {
	for {
		i := l.claimed.Add(1) - 1
		if i >= l.n {
			return
		}
		l.body(member, int(i))
		if l.ended.Add(1) == l.n {
			l.done.fire()
		}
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
