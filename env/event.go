package env

// Event is something that happened at a table, as one seat saw it.
type Event struct {
	Kind string `json:"kind"` // one of the few words that the game's page lists
	Seat int    `json:"seat"` // whom it is about, or NoSeat
	// Text is a sentence in the past tense that calls players "Seat 0", "Seat 1" and so on,
	// so that a front end can put "You" or a name in their place.
	Text string `json:"text"`
}

// Narrator is a State that can report what happens. Whole turns pass without a decision, and
// action names would give secrets away, so logs and replays are made of events.
type Narrator interface {
	State
	// SetLog makes the table add its events to log; nil, the default, turns that off.
	// Reset and CopyFrom leave the choice as it is.
	SetLog(log *Log)
}

// Log collects the events of a game. The zero value is empty.
type Log struct{ entries []entry }

type entry struct{ own, others Event }

// Add records an event that all seats see.
func (l *Log) Add(kind string, seat int, text string) { l.AddSecret(kind, seat, text, text) }

// AddSecret records an event that seat sees as own and the rest as others.
// If others is empty, the rest see nothing at all.
func (l *Log) AddSecret(kind string, seat int, own, others string) {
	l.entries = append(l.entries, entry{Event{kind, seat, own}, Event{kind, seat, others}})
}

// Len returns a mark for the end of the log, from which Seen can go on later.
// It counts secret events too, so it is not for players' eyes.
func (l *Log) Len() int { return len(l.entries) }

// Seen returns what seat saw from the mark on; 0 is the start. NoSeat sees every secret.
func (l *Log) Seen(seat, from int) []Event {
	events := []Event{}
	for _, e := range l.entries[from:] {
		switch {
		case seat == NoSeat || seat == e.own.Seat:
			events = append(events, e.own)
		case e.others.Text != "":
			events = append(events, e.others)
		}
	}
	return events
}

// Clear empties the log.
func (l *Log) Clear() { l.entries = l.entries[:0] }
