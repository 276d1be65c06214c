package env

import "context"

// Script tells a [Driver] what to play.
type Script interface {
	// Deal begins a game at a free table, with Reset or Open. If it has none to give, it does nothing.
	Deal(t *Table) error
	// Decide takes the decision in t.View with Step, Ask or Wait, or gives the game up with Leave.
	Decide(ctx context.Context, t *Table) error
	// End hears of a game that is over, and finds its result in t.Result. The table is then free.
	End(t *Table) error
}

// Driver plays many tables side by side, so that a network or another program gets their decisions
// together. It belongs to one goroutine.
//
// It goes in rounds. First each table in turn plays on, game after game, until it has to wait. Then each
// [Queue] moves the tables that wait in it. A [Hosted] table also waits after every move, since the moves
// of a round go to its program in one request. So the order of all calls follows from the script alone.
type Driver struct {
	// SeesAll says that the script looks at every seat at each decision. A host is then asked for
	// those views together with the moves.
	SeesAll bool

	tables   []*Table
	narrates bool       // whether the tables keep their events
	group    TableGroup // while it runs a hosted game
	queues   []*Queue   // in which tables wait
}

// NewDriver returns a driver with so many tables of a game.
func NewDriver(g Game, tables int) *Driver {
	d := &Driver{}
	spec := g.Spec()
	for place := range tables {
		d.tables = append(d.tables, newTable(d, place, g, &spec))
	}
	return d
}

// Run plays until the script has no game left for any table. It stops at the first error, or with ctx.
// The next run begins with free tables.
func (d *Driver) Run(ctx context.Context, script Script) error {
	if hosted, ok := d.tables[0].game.(Hosted); ok {
		d.group = hosted.OpenTables(ctx, d.SeesAll)
		defer d.closeGroup()
	}
	for _, t := range d.tables {
		t.Leave()
	}
	return d.drive(ctx, d.tables, script)
}

func (d *Driver) closeGroup() {
	d.group.Close()
	d.group = nil
	for _, t := range d.tables {
		t.State = nil
	}
}

// drive plays on at some tables, from where they are.
func (d *Driver) drive(ctx context.Context, tables []*Table, script Script) error {
	defer d.emptyQueues()
	for waiting := true; waiting; {
		waiting = false
		for _, t := range tables {
			if err := t.advance(ctx, script); err != nil {
				return err
			}
			if t.queue != nil {
				d.enqueue(t)
			}
			waiting = waiting || t.waits
		}
		if err := d.endRound(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (d *Driver) enqueue(t *Table) {
	if len(t.queue.tables) == 0 {
		d.queues = append(d.queues, t.queue)
	}
	t.queue.tables = append(t.queue.tables, t)
}

func (d *Driver) endRound(ctx context.Context) error {
	for _, q := range d.queues {
		if err := q.Move(ctx, q.tables); err != nil {
			return err
		}
	}
	d.emptyQueues()
	if d.group != nil {
		if err := d.group.Sync(); err != nil {
			return err
		}
	}
	return stopped(ctx)
}

func (d *Driver) emptyQueues() {
	for _, q := range d.queues {
		q.tables = q.tables[:0]
	}
	d.queues = d.queues[:0]
}

// stopped returns why ctx has ended, or nil. It is quicker than context.Cause alone.
func stopped(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return context.Cause(ctx)
}

// Queue gathers the decisions that are best taken together, such as those of one network.
type Queue struct {
	// Move steps or leaves each of the tables, which come in the order of their places.
	// One that it does not touch gets its decision again in the next round.
	Move func(ctx context.Context, tables []*Table) error

	tables []*Table
}
