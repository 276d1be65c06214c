// Package record stores the games of a match as JSON lines, checks them, and plays them back.
// docs/agents.md gives the format.
package record

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"strings"

	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/version"
)

const (
	format        = "trashgym-record"
	formatVersion = 1
	maxLine       = 8 << 20
)

// stamp is the part of the header that every version of the format keeps.
type stamp struct {
	Format  string `json:"format"`
	Version int    `json:"format_version"`
}

// Header is a record's first line.
type Header struct {
	stamp
	Program      string    `json:"version"`
	Game         string    `json:"game"`
	Rules        env.Rules `json:"rules"`
	RulesVersion int       `json:"rules_version"`
	Seed         uint64    `json:"seed,string"`
	Agents       []string  `json:"agents"`  // one for each player, or each team
	Actions      []string  `json:"actions"` // the names behind the games' action numbers
}

// footer is a record's last line. Its checksum is of the other lines as this package writes them,
// so a record that was only saved again, with other spacing or line ends, still passes.
type footer struct {
	Games  int    `json:"games"`
	SHA256 string `json:"sha256"`
}

// checksum counts the lines of a record in their standard form.
type checksum struct{ hash.Hash }

func (c checksum) add(value any) ([]byte, error) {
	line, err := json.Marshal(value)
	line = append(line, '\n')
	_, _ = c.Write(line)
	return line, err
}

func (c checksum) String() string { return hex.EncodeToString(c.Sum(nil)) }

// Write calls play with a copy of m that records its games to w.
func Write(w io.Writer, m arena.Match, play func(arena.Match) error) error {
	return write(w, m.Game.Spec(), m.Seed, m.Names(), func(add func(arena.Transcript) error) error {
		m.Record = add
		return play(m)
	})
}

func write(w io.Writer, spec env.Spec, seed uint64, agents []string, games func(add func(arena.Transcript) error) error) error {
	out, sum, count := bufio.NewWriter(w), checksum{sha256.New()}, 0
	put := func(value any) error {
		line, err := sum.add(value)
		if len(line) > maxLine {
			return fmt.Errorf("game %d is too long to record: the limit is %d bytes", count, maxLine)
		}
		if err == nil {
			_, err = out.Write(line)
		}
		return err
	}

	h := Header{
		stamp: stamp{format, formatVersion}, Program: version.String(),
		Game: spec.ID, Rules: spec.Rules, RulesVersion: spec.RulesVersion, Seed: seed, Actions: spec.Actions,
	}
	for _, name := range agents { // a path may hold bytes that JSON would not give back
		h.Agents = append(h.Agents, strings.ToValidUTF8(name, "\ufffd"))
	}
	if err := put(h); err != nil {
		return err
	}
	err := games(func(t arena.Transcript) error {
		count++
		return put(standard(t))
	})
	if err != nil {
		return err
	}
	if err := put(footer{count, sum.String()}); err != nil {
		return err
	}
	return out.Flush()
}

// standard gives a game without decisions an empty list of actions, not null.
func standard(t arena.Transcript) arena.Transcript {
	if t.Actions == nil {
		t.Actions = []env.Action{}
	}
	return t
}
