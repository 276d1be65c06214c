// Package record stores games as JSON lines, checks them, and plays them back.
//
// [Play] records a match, and a [Sitting] a person's game. [Read] goes through any number of
// records as one. docs/records.md gives the format.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
)

// Extension ends the name of each record in a folder.
const Extension = ".jsonl"

const (
	format        = "trashgym-record"
	formatVersion = 2
	maxLine       = 8 << 20
)

// Header is what a record's first line says of all its games.
type Header struct {
	Program      string    `json:"version"` // of trashgym
	Game         string    `json:"game"`
	Rules        env.Rules `json:"rules"`
	RulesVersion int       `json:"rules_version"`
	Seed         uint64    `json:"seed,string"`
	Agents       []string  `json:"agents"`  // one for each player or team; with one side, all who played
	Actions      []string  `json:"actions"` // the names behind the games' action numbers
}

// stamp is the part of the first line that every version of the format keeps.
type stamp struct {
	Format  string `json:"format"`
	Version int    `json:"format_version"`
}

// firstLine is the whole of that line. The checksum depends on the order of its fields.
type firstLine struct {
	stamp
	Header
	// Version 1 lacks the rest.
	LayoutVersion int             `json:"layout_version,omitempty"`
	Inputs        []env.InputName `json:"inputs,omitempty"`
	Seats         []string        `json:"seats,omitempty"`        // the agent in each, in a person's game with teams
	Moves         string          `json:"moves_digest,omitempty"` // of a game that sends JSON
}

// footer is a record's last line. Its checksum is of the other lines as this package writes them,
// so a record that was only saved again, with other spacing or line ends, still passes.
type footer struct {
	Games  int    `json:"games"`
	SHA256 string `json:"sha256"`
}

// checksum counts the lines of a record in their standard form.
type checksum struct{ hash.Hash }

func newChecksum() checksum { return checksum{sha256.New()} }

// add returns the line that it counted.
func (c checksum) add(value any) ([]byte, error) {
	line, err := json.Marshal(value)
	line = append(line, '\n')
	_, _ = c.Write(line)
	return line, err
}

func (c checksum) String() string { return hex.EncodeToString(c.Sum(nil)) }

// standard gives a game without decisions an empty list of actions, not null.
func standard(t arena.Transcript) arena.Transcript {
	if t.Actions == nil {
		t.Actions = []env.Action{}
	}
	return t
}
