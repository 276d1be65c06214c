package imitate

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/scratch"
	"github.com/trashgym/trashgym/internal/textfile"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

const (
	pageSize     = 32  // decisions. They are neighbours, so what is held out has little in common with the rest
	holdOutEvery = 10  // pages, from the second on
	mostMeasured = 256 // pages
	pagesAtOnce  = 32  // that are parsed side by side
)

// Dataset is a file of decisions, checked and encoded. That is kept in temporary files, in pages that are
// read at random, so that memory does not grow with the file.
type Dataset struct {
	Decisions int
	Checksum  string // of the encoded decisions, so spelling plays no part
	// HeldOut has decisions that Draw never returns, from all over the file. A very short one has none.
	HeldOut []*rollout.Sample

	shape             nn.Shape
	see               func(env.View)
	space             *scratch.Space
	learning, heldOut shelf
}

// shelf holds pages, and where each begins.
type shelf struct {
	pages, starts *os.File
	count         int
	size          uint64

	// Of the pages that were read last:
	decoders []rollout.Decoder
	results  []rollout.Result
	samples  []*rollout.Sample
}

// Open reads a file of JSON lines for a network of this shape. Close it when done. See is shown
// every view, from several goroutines at once.
func Open(ctx context.Context, path string, g env.Game, see func(env.View), shape nn.Shape, m optim.Machine) (_ *Dataset, err error) {
	text, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer text.Close() //nolint:errcheck // It was only read.
	f := &Dataset{shape: shape, see: see}
	if f.space, err = scratch.Folder("decisions"); err != nil {
		return nil, err
	}
	err = errors.Join(f.learning.create(filepath.Join(f.space.Path, "learning")), f.heldOut.create(filepath.Join(f.space.Path, "held-out")))
	if err == nil {
		err = f.fill(ctx, textfile.Lines(text, maxLine), g, m)
	}
	if pages := min(f.heldOut.count, mostMeasured); err == nil && pages > 0 {
		f.HeldOut, err = f.heldOut.read(shape, (pages-1)*pageSize+1, func(i int) int { return i * f.heldOut.count / pages })
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), f.Close())
	}
	return f, nil
}

type numberedLine struct {
	number int
	text   []byte
}

func (f *Dataset) fill(ctx context.Context, lines *bufio.Scanner, g env.Game, m optim.Machine) error {
	encoders, sum, number := make([]policy.Encoder, m.Team.Size()), sha256.New(), 0
	for i := range encoders {
		encoders[i].Encoder = nn.NewEncoder(m.Kernels, f.shape, 0)
	}
	for more := true; more && ctx.Err() == nil; {
		var some []numberedLine
		for more && len(some) < pagesAtOnce*pageSize {
			if more, number = lines.Scan(), number+1; len(bytes.TrimSpace(lines.Bytes())) > 0 {
				some = append(some, numberedLine{number, bytes.Clone(lines.Bytes())})
			}
		}
		parts := slices.Collect(slices.Chunk(some, pageSize))
		pages, errs := make([][]byte, len(parts)), make([]error, len(parts))
		m.Team.Each(len(parts), func(member, i int) { pages[i], errs[i] = f.encodePage(parts[i], g, &encoders[member]) })
		if err := cmp.Or(cmp.Or(errs...), lines.Err()); err != nil {
			return err
		}
		for i, page := range pages {
			to := &f.learning
			if (f.learning.count+f.heldOut.count)%holdOutEvery == 1 && len(parts[i]) == pageSize {
				to = &f.heldOut
			}
			if err := to.add(page); err != nil {
				return err
			}
			sum.Write(page)
		}
		f.Decisions += len(some)
	}
	if f.Checksum = fmt.Sprintf("%x", sum.Sum(nil)); f.Decisions == 0 && ctx.Err() == nil {
		return input.Errorf("it holds no decisions")
	}
	return ctx.Err()
}

func (f *Dataset) encodePage(lines []numberedLine, g env.Game, encoder *policy.Encoder) ([]byte, error) {
	var page rollout.Result
	encoder.Reset()
	for _, l := range lines {
		s, err := parse(l.text, g, encoder, f.see)
		if err != nil {
			return nil, input.Errorf("line %d: %w", l.number, err)
		}
		page.Samples = append(page.Samples, s)
	}
	return page.Encode(), nil
}

// Draw returns n decisions to learn from, which are good until its next call.
func (f *Dataset) Draw(n int, seed uint64) ([]*rollout.Sample, error) {
	var chance env.Rand
	chance.Seed(seed)
	samples, err := f.learning.read(f.shape, n, func(int) int { return chance.IntN(f.learning.count) })
	return samples[:min(n, len(samples))], err
}

// Close removes the temporary files.
func (f *Dataset) Close() error {
	for _, file := range []*os.File{f.learning.pages, f.learning.starts, f.heldOut.pages, f.heldOut.starts} {
		_ = file.Close() // what it holds is of no more use
	}
	return f.space.Remove()
}

func (s *shelf) create(path string) (err error) {
	if s.pages, err = os.Create(path); err != nil {
		return err
	}
	if s.starts, err = os.Create(path + ".starts"); err != nil {
		return err
	}
	return binary.Write(s.starts, binary.LittleEndian, s.size)
}

func (s *shelf) add(page []byte) error {
	s.count, s.size = s.count+1, s.size+uint64(len(page))
	_, err := s.pages.Write(page)
	return cmp.Or(err, binary.Write(s.starts, binary.LittleEndian, s.size))
}

// read returns the samples of the pages that pick numbers, until it has enough.
func (s *shelf) read(shape nn.Shape, enough int, pick func(i int) int) ([]*rollout.Sample, error) {
	var page []byte
	s.samples = s.samples[:0]
	for i := 0; len(s.samples) < enough; i++ {
		var span [16]byte
		if _, err := s.starts.ReadAt(span[:], 8*int64(pick(i))); err != nil {
			return nil, err
		}
		from, to := binary.LittleEndian.Uint64(span[:]), binary.LittleEndian.Uint64(span[8:])
		page = slices.Grow(page[:0], int(to-from))[:to-from]
		if _, err := s.pages.ReadAt(page, int64(from)); err != nil {
			return nil, err
		}
		if i == len(s.results) {
			s.decoders, s.results = append(s.decoders, rollout.Decoder{}), append(s.results, rollout.Result{})
		}
		if err := s.decoders[i].Decode(&s.results[i], page, shape, false); err != nil {
			return nil, err
		}
		for j := range s.results[i].Samples {
			sample := &s.results[i].Samples[j]
			if s.samples = append(s.samples, sample); sample.Return == noReward {
				sample.Return = float32(math.NaN())
			}
		}
	}
	return s.samples, nil
}
