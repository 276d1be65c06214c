package server

import (
	"crypto/rand"
	"maps"
	"net/http"
	"sync"
	"time"
)

// lobby holds the open tables. A table's ID is the right to play at it, so it is 128 random bits.
type lobby struct {
	most int
	idle time.Duration

	mu     sync.Mutex
	tables map[string]*booking
}

type booking struct {
	table *table
	used  time.Time
	over  bool
}

func newLobby(most int, idle time.Duration) *lobby {
	return &lobby{most: most, idle: idle, tables: map[string]*booking{}}
}

func (l *lobby) expired(_ string, b *booking) bool { return time.Since(b.used) > l.idle }

// count closes the tables that have expired, and returns how many are left.
func (l *lobby) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.tables, l.expired)
	return len(l.tables)
}

// add returns the table's ID. In a full lobby it takes the place of the finished games.
func (l *lobby) add(t *table) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if maps.DeleteFunc(l.tables, l.expired); len(l.tables) >= l.most {
		maps.DeleteFunc(l.tables, func(_ string, b *booking) bool { return b.over })
	}
	if len(l.tables) >= l.most {
		return "", refuse(http.StatusTooManyRequests, "all %d tables are taken; try again later, or raise --max-tables", l.most)
	}
	id := rand.Text()
	l.tables[id] = &booking{table: t, used: time.Now()}
	return id, nil
}

func (l *lobby) get(id string) (*table, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	b, ok := l.tables[id]
	if !ok || l.expired(id, b) {
		return nil, refuse(http.StatusNotFound, "there is no such table: it was closed, it had no request for %v, or the server was restarted", l.idle)
	}
	b.used = time.Now()
	return b.table, nil
}

// finish notes that a table's game is over.
func (l *lobby) finish(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b, ok := l.tables[id]; ok {
		b.over = true
	}
}

func (l *lobby) remove(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.tables, id)
}
