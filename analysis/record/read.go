package record

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/textfile"
)

// Selection narrows what [Read] shows. Its zero value is every seat of every game.
type Selection struct {
	// Game passes over the records of other games. Without it, all must be of one game.
	Game   string
	Number int    // only the game with this Game.Number
	Seats  []int  // only these seats
	Agent  string // only the seats of this agent
}

// Summary describes the records that were read, whatever seats and numbers were selected.
type Summary struct {
	Game    string
	Records int
	Games   int
	Agents  []string // each once, as they first appear

	// Of the first record:
	Program string
	Rules   env.Rules
	Seed    uint64
}

// Read goes through records as if they were one. A path is a file, or a folder, which stands for
// its files that end in [Extension], in the order of their names.
//
// It plays every game again, and checks that each ends as written and that nothing is missing or
// changed. On the way it shows visit each game that has a selected seat, so a fault may show only
// after some visits. An error of visit's ends it. So does a Selection that finds nothing.
func Read(ctx context.Context, paths []string, s Selection, visit func(Game) error) (Summary, error) {
	files, err := listFiles(paths)
	if err != nil {
		return Summary{}, err
	}
	r := reader{selection: s, visit: visit, tables: map[string]env.Game{}}
	if s.Game != "" {
		game, err := env.Lookup(s.Game)
		if err != nil {
			return Summary{}, err
		}
		r.selection.Game = game.ID
	}
	for _, path := range files {
		if err := r.readFile(ctx, path); err != nil {
			return Summary{}, err
		}
	}
	if err := r.checkSelection(); err != nil {
		return Summary{}, err
	}
	return r.summary, nil
}

// listFiles puts each folder's records in its place. A file that is named twice counts once.
func listFiles(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, input.Errorf("there is no record to read")
	}
	var files []string
	listed := map[string]bool{}
	for _, path := range paths {
		records, err := recordsAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range records {
			absolute, err := filepath.Abs(file)
			if err != nil {
				return nil, err
			}
			if !listed[absolute] {
				files = append(files, file)
			}
			listed[absolute] = true
		}
	}
	return files, nil
}

func recordsAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // Opening it says what is wrong.
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		hidden := strings.HasPrefix(name, ".") // as is a record that is still being written
		if !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), Extension) {
			files = append(files, filepath.Join(path, name))
		}
	}
	if len(files) == 0 {
		return nil, input.Errorf("the folder %s holds no record: no file in it ends in %s", path, Extension)
	}
	return files, nil
}

// reader is a call of Read under way.
type reader struct {
	selection Selection
	visit     func(Game) error
	tables    map[string]env.Game // by their rules

	summary   Summary
	otherGame string // of the last record that was passed over
	mostSeats int
	visited   bool
}

func (r *reader) readFile(ctx context.Context, path string) error {
	file, err := textfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return r.readRecord(ctx, path, file)
}

// readRecord marks a fault in the record as bad input, and names the path in it.
func (r *reader) readRecord(ctx context.Context, path string, text io.Reader) error {
	fault := func(err error) error { return input.Errorf("%s: %w", path, err) }
	d, err := newDecoder(text)
	if err != nil {
		return fault(err)
	}
	if r.selection.Game != "" && r.selection.Game != d.first.Game {
		r.otherGame = d.first.Game
		return nil
	}
	c, err := r.begin(ctx, d)
	if err != nil {
		return fault(err)
	}
	for ctx.Err() == nil {
		transcript, err := d.next()
		if err != nil {
			return fault(err)
		}
		if transcript == nil {
			return nil
		}
		game, err := c.check(transcript)
		if err != nil {
			return fault(err)
		}
		if err := r.add(game); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// begin counts a record, and sets up its game.
func (r *reader) begin(ctx context.Context, d *decoder) (*checker, error) {
	header := d.first.Header
	if r.summary.Records == 0 {
		r.summary = Summary{Game: header.Game, Program: header.Program, Rules: header.Rules, Seed: header.Seed}
	}
	r.summary.Records++
	if header.Game != r.summary.Game {
		return nil, fmt.Errorf("it is a record of %s, and those before it are of %s: choose one with --game",
			input.Quote(header.Game), r.summary.Game)
	}
	rules := header.Rules.String()
	if r.tables[rules] == nil {
		table, err := env.New(header.Game, header.Rules)
		if err != nil {
			return nil, fmt.Errorf("this build cannot play the record's game: %w", err)
		}
		r.tables[rules] = table
	}
	return newChecker(ctx, d, r.tables[rules])
}

// add counts a game, and shows it if it is selected.
func (r *reader) add(g Game) error {
	r.summary.Games++
	r.mostSeats = max(r.mostSeats, len(g.Agents))
	g.Number = r.summary.Games
	g.Selected = make([]bool, len(g.Agents))
	for seat, agent := range g.Agents {
		if !slices.Contains(r.summary.Agents, agent) {
			r.summary.Agents = append(r.summary.Agents, agent)
		}
		g.Selected[seat] = r.selection.takes(g, seat)
	}
	if !slices.Contains(g.Selected, true) {
		return nil
	}
	r.visited = true
	return r.visit(g)
}

func (s Selection) takes(g Game, seat int) bool {
	number := s.Number == 0 || s.Number == g.Number
	place := len(s.Seats) == 0 || slices.Contains(s.Seats, seat)
	agent := s.Agent == "" || s.Agent == g.Agents[seat] || s.Agent == g.sides[seat]
	return number && place && agent
}

// checkSelection says why nothing was selected, if so.
func (r *reader) checkSelection() error {
	s, found := r.selection, r.summary
	switch {
	case found.Records == 0:
		return input.Errorf("this is a record of %s, not of %s", input.Quote(r.otherGame), s.Game)
	case s.Number > found.Games:
		return input.Errorf("game number %d is out of range: the record has %d games", s.Number, found.Games)
	case r.visited || found.Games == 0:
		return nil
	case s.Agent != "" && !slices.Contains(found.Agents, s.Agent):
		return input.Errorf("the agent %s is not in the record%s",
			input.Quote(s.Agent), input.Suggest(s.Agent, found.Agents))
	case len(s.Seats) > 0 && slices.Max(s.Seats) >= r.mostSeats:
		return input.Errorf("seat %d is not at the table: the seats are 0 to %d", slices.Max(s.Seats), r.mostSeats-1)
	}
	return input.Errorf("no game of the record fits the number, the seat and the agent that were asked for together")
}
