package server

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAGameThatCannotBeSavedGoesToTheLog(t *testing.T) {
	var log bytes.Buffer
	dir := filepath.Join(t.TempDir(), "records")
	errorsOnly := &slog.HandlerOptions{Level: slog.LevelError}
	s := start(t, Config{Game: "kuhn", Records: dir, Log: slog.New(slog.NewJSONHandler(&log, errorsOnly))})
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	s.playOut(object{"seat": 0})
	var entry struct{ Record string }
	err := json.Unmarshal(log.Bytes(), &entry)
	if err != nil || strings.Count(entry.Record, "\n") != 3 || !strings.Contains(entry.Record, `"sha256"`) {
		t.Errorf("%v, in the log %s", err, &log)
	}
}
