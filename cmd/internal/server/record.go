package server

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/trashgym/trashgym/analysis/record"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
)

// prepareRecords makes the folder, unless it is "", and fails if no record could be written there.
func prepareRecords(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return input.Errorf("--record: %w", err)
	}
	return atomicfile.Probe(filepath.Join(dir, "*"+record.Extension))
}

// record keeps a game that is over, if the server was asked to. A failure does not cost the player
// the result, and the record then goes to the log.
func (s *Server) record(t *table) {
	if s.records == "" || t.recorded {
		return
	}
	t.recorded = true
	var text bytes.Buffer
	err := t.sitting().Write(&text, t.state)
	if err == nil {
		err = atomicfile.Write(filepath.Join(s.records, recordName(t.game.Spec().ID)), text.Bytes())
	}
	if err != nil {
		s.log.Error("a game could not be recorded", "error", err, "record", text.String())
	}
}

// recordName returns a new name. It holds no table's ID, which is the right to play at that table.
func recordName(game string) string {
	return fmt.Sprintf("%s-%s-%.8s%s", game, time.Now().UTC().Format("20060102-150405"), rand.Text(), record.Extension)
}

func (t *table) sitting() record.Sitting {
	deal := env.Derive(t.seed, dealStream)
	sitting := record.Sitting{Game: t.game, Seed: t.seed, Deal: deal, Actions: t.actions}
	for _, agent := range t.seats {
		name := record.Person
		if agent != nil {
			name = agent.Name()
		}
		sitting.Names = append(sitting.Names, name)
	}
	return sitting
}
