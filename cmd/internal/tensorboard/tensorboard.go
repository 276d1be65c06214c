// Package tensorboard writes a run's metrics as an event file of TensorBoard's.
package tensorboard

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"math/bits"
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

// Start writes all that a run has done so far to a new file, and removes the old ones.
// So the curves have no gap, and nothing twice, however the run was stopped.
func Start(run string) (*Writer, error) {
	past, err := training.ReadMetrics(run)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	w, old := &Writer{zero: time.Now()}, files(run)
	if w.file, err = os.Create(filepath.Join(run, fmt.Sprintf("events.out.tfevents.%d.trashgym", w.zero.UnixNano()))); err != nil {
		return nil, err
	}
	if len(past) > 0 {
		w.zero = w.zero.Add(-seconds(past[len(past)-1].Seconds))
	}
	const fileVersion = 3 // a field of Event
	_, err = w.file.Write(record(field(event(w.zero, 0), fileVersion, []byte("brain.Event:2"))))
	for i := 0; i < len(past) && err == nil; i++ {
		err = w.Update(past[i])
	}
	for i := 0; i < len(old) && err == nil; i++ {
		err = os.Remove(filepath.Join(run, old[i]))
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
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
	}
	if e.Exploitability != nil {
		s.add("exploitability", *e.Exploitability)
	}
	return s
}

func (s summary) record(at time.Time, step int64) []byte {
	const summaryField = 5 // of Event
	if len(s) == 0 {
		return nil
	}
	return record(field(event(at, step), summaryField, s))
}

// event begins the message Event.
func event(at time.Time, step int64) []byte {
	const wallTime, stepField = 1, 2
	e := protowire.AppendFixed64(protowire.AppendTag(nil, wallTime, protowire.Fixed64Type), math.Float64bits(float64(at.UnixMicro())/1e6))
	return protowire.AppendVarint(protowire.AppendTag(e, stepField, protowire.VarintType), uint64(step))
}

func field(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

// record frames a message as a TFRecord: its length and then itself, each with a masked CRC-32C.
func record(message []byte) (framed []byte) {
	for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(message))), message} {
		sum := crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli))
		framed = binary.LittleEndian.AppendUint32(append(framed, part...), bits.RotateLeft32(sum, -15)+0xa282ead8)
	}
	return framed
}
