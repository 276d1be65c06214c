// Package tensorboard writes a run's metrics as an event file of TensorBoard's.
package tensorboard

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/trashgym/trashgym/training"
)

// pattern is the name of our event files. TensorBoard reads those of a folder in order of name.
const pattern = "events.out.tfevents.*.trashgym"

// Used reports whether a run has an event file.
func Used(run string) bool { return len(files(run)) > 0 }

func files(run string) []string {
	names, _ := fs.Glob(os.DirFS(run), pattern) // the pattern is well formed
	return names
}

// Writer adds updates to an event file.
type Writer struct {
	file *os.File
	zero time.Time // when the run would have begun, had it never paused
}

// Start begins a new file with the updates that the run's older files lack. Those files stay, since an
// open TensorBoard may be reading them. So the curves have no gap, and nothing twice, however the run was stopped.
func Start(run string) (*Writer, error) {
	past, err := training.ReadMetrics(run)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	unwritten, err := firstUnwrittenStep(run)
	if err != nil {
		return nil, err
	}
	w := &Writer{zero: time.Now()}
	w.file, err = os.Create(filepath.Join(run, fmt.Sprintf("events.out.tfevents.%d.trashgym", w.zero.UnixNano())))
	if err != nil {
		return nil, err
	}
	var unplayed int64
	if len(past) > 0 {
		last := past[len(past)-1]
		w.zero = w.zero.Add(-seconds(last.Seconds))
		unplayed = last.Steps + 1
	}
	head := record(field(event(w.zero, 0), fileVersionField, []byte("brain.Event:2")))
	if unwritten > unplayed { // the run was killed, and goes back to its last save
		head = append(head, restart(w.zero, unplayed)...)
	}
	_, err = w.file.Write(head)
	for _, m := range past {
		if err == nil && m.Steps >= unwritten {
			err = w.Update(m)
		}
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// firstUnwrittenStep returns the step after the last one whose points stand in the run's files.
func firstUnwrittenStep(run string) (unwritten int64, _ error) {
	for _, name := range files(run) {
		data, err := os.ReadFile(filepath.Join(run, name))
		if err != nil {
			return 0, err
		}
		for message := range messages(data) {
			switch step, kind := readEvent(message); kind {
			case summaryField:
				unwritten = step + 1
			case sessionLogField:
				unwritten = step
			}
		}
	}
	return unwritten, nil
}

// Update adds a point to each curve.
func (w *Writer) Update(m training.Metrics) error {
	var s summary
	s.add("run/games", float64(m.Games))
	s.add("run/steps_per_second", m.StepsPerSecond)
	s.add("run/truncated_share", m.TruncatedShare)
	s.add("train/learning_rate", m.LearningRate)
	s.add("train/policy_loss", m.PolicyLoss)
	s.add("train/value_loss", m.ValueLoss)
	s.add("train/entropy", m.Entropy)
	s.add("train/kl", m.KL)
	s.add("train/clip_fraction", m.ClipFraction)
	s.add("train/grad_norm", m.GradNorm)
	s.add("train/explained_variance", m.ExplainedVariance)
	if m.Agreement.Decisions > 0 {
		s.add("agreement/share", m.Agreement.Share)
		s.add("agreement/loss", m.Agreement.Loss)
	}
	start := summary(nil).with(m.Start).record(w.zero, 0)
	_, err := w.file.Write(append(start, s.with(m.Evaluation).record(w.zero.Add(seconds(m.Seconds)), m.Steps)...))
	return err
}

// Close closes the file. Each update is in it already.
func (w *Writer) Close() error { return w.file.Close() }

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// summary is the message Summary, with scalars only.
type summary []byte

func (s *summary) add(tag string, value float64) {
	const tagField, simpleValue = 1, 2 // of Summary.Value
	v := protowire.AppendTag(field(nil, tagField, []byte(tag)), simpleValue, protowire.Fixed32Type)
	*s = field(*s, 1, protowire.AppendFixed32(v, math.Float32bits(float32(value))))
}

func (s summary) with(e *training.Evaluation) summary {
	if e == nil {
		return s
	}
	for _, score := range e.Opponents {
		s.add("win_rate/"+score.Opponent, score.WinRate)
		s.add("mean_reward/"+score.Opponent, score.MeanReward)
		if score.Margin != nil {
			s.add("margin/"+score.Opponent, score.Margin.Value)
		}
	}
	if e.Exploitability != nil {
		s.add("exploitability", *e.Exploitability)
	}
	return s
}

func (s summary) record(at time.Time, step int64) []byte {
	if len(s) == 0 {
		return nil
	}
	return record(field(event(at, step), summaryField, s))
}
