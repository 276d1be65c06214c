package training

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
)

// folder is a run folder, held by this process alone.
type folder struct {
	dir      string
	lock     *flock.Flock
	metrics  *os.File
	lastLine []byte // of the metrics
}

func openFolder(dir string, resume bool) (*folder, error) {
	if dir == "" {
		return nil, input.Errorf("the run needs a folder")
	}
	lock, err := atomicfile.Lock(dir, "trainer")
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, lock: lock}
	for _, name := range []string{PolicyFile, ResumeFile, ConfigFile, MetricsFile, PoliciesFolder} {
		if !resume && f.has(name) {
			advice := "choose another folder"
			if f.has(ResumeFile) || f.has(ConfigFile) && !f.has(PolicyFile) {
				advice = "go on with --resume, or " + advice
			}
			return nil, errors.Join(input.Errorf("%s already holds a run (it has %s): %s", dir, name, advice), f.close())
		}
	}
	return f, nil
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// begin writes the config, and drops the metrics of any updates that were never saved.
func (f *folder) begin(config []byte, updates int) (err error) {
	if err := atomicfile.Write(f.path(ConfigFile), config); err != nil {
		return err
	}
	if f.metrics, err = os.OpenFile(f.path(MetricsFile), os.O_RDWR|os.O_CREATE, 0o644); err != nil {
		return err
	}
	lines, keep := bufio.NewReader(f.metrics), int64(0)
	for range updates {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		keep += int64(len(line))
		f.lastLine = line
	}
	return f.cutMetrics(keep)
}

func (f *folder) cutMetrics(size int64) error {
	_, err := f.metrics.Seek(size, io.SeekStart)
	return errors.Join(err, f.metrics.Truncate(size))
}

// appendMetrics adds a whole line or, if the disk is full, none.
func (f *folder) appendMetrics(m Metrics) error {
	line, err := json.Marshal(m)
	if err != nil {
		return err
	}
	end, err := f.metrics.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	line = append(line, '\n')
	if _, err := f.metrics.Write(line); err != nil {
		return errors.Join(fmt.Errorf("cannot keep the metrics: %w", err), f.cutMetrics(end))
	}
	f.lastLine = line
	return nil
}

// completeMetrics gives the last update its final evaluation, unless it has one of more games.
func (f *folder) completeMetrics(e *Evaluation) error {
	var m Metrics
	readable := json.Unmarshal(f.lastLine, &m) == nil
	if !readable || m.Evaluation.games() > e.games() {
		return nil
	}
	end, err := f.metrics.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	if err := f.cutMetrics(end - int64(len(f.lastLine))); err != nil {
		return err
	}
	m.Evaluation = e
	return f.appendMetrics(m)
}

func (f *folder) close() (err error) {
	if f.metrics != nil {
		err = f.metrics.Close()
	}
	return errors.Join(err, f.lock.Close())
}
