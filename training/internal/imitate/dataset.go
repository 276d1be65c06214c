package imitate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/trashgym/trashgym/agents/policy"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/env/facts"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/parallel"
	"github.com/trashgym/trashgym/internal/scratch"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

const (
	pageSize     = 32  // decisions. They are neighbours, so what is held out has little in common with the rest
	holdOutEvery = 10  // pages, from the second on
	mostMeasured = 256 // pages
	pagesAtOnce  = 32  // that are parsed side by side
)

// Dataset is decisions, checked and encoded. They are kept in temporary files, in pages that are
// read at random, so that memory does not grow with their number.
type Dataset struct {
	Decisions int
	Checksum  string // of the encoded decisions, so spelling plays no part
	// HeldOut has decisions that Draw never returns, from all over the files. A very small dataset has none.
	HeldOut []*rollout.Sample

	shape             nn.Shape
	game              env.Game
	vocabulary        *facts.Vocabulary // nil if the game has an encoder
	see               func(env.View)
	space             *scratch.Space
	learning, heldOut pageFile
}

// pageFile holds pages, and where each begins.
type pageFile struct {
	pages, starts *os.File
	hasFacts      bool
	count         int
	size          uint64

	// Of the pages that were read last:
	decoders []rollout.Decoder
	results  []rollout.Result
	samples  []*rollout.Sample
}

// Open reads files of JSON lines as one, for a network of this shape. Close it when done. See is shown
// every view, from several goroutines at once.
func Open(
	ctx context.Context, paths []string, g env.Game, see func(env.View),
	shape nn.Shape, vocabulary *facts.Vocabulary, m optim.Machine,
) (*Dataset, error) {
	space, err := scratch.Folder("decisions")
	if err != nil {
		return nil, err
	}
	d := &Dataset{shape: shape, game: g, vocabulary: vocabulary, see: see, space: space}
	d.learning.hasFacts, d.heldOut.hasFacts = vocabulary != nil, vocabulary != nil
	if err := d.fill(ctx, paths, m); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Name names some files in a message.
func Name(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return fmt.Sprintf("the set of %d files from %s on", len(paths), paths[0])
}

func (d *Dataset) fill(ctx context.Context, paths []string, m optim.Machine) error {
	err := errors.Join(
		d.learning.create(filepath.Join(d.space.Path, "learning")),
		d.heldOut.create(filepath.Join(d.space.Path, "held-out")),
	)
	if err != nil {
		return err
	}
	encoders := make([]policy.Encoder, m.Team.Size())
	for i := range encoders {
		encoders[i].Encoder = nn.NewEncoder(m.Kernels, d.shape, 0)
		if d.vocabulary != nil {
			encoders[i].Facts = facts.NewReader(d.vocabulary)
		}
	}
	sum := sha256.New()
	err = readLines(paths, pagesAtOnce*pageSize, func(lines []numberedLine) error {
		return cmp.Or(ctx.Err(), d.add(lines, m.Team, encoders, sum))
	})
	if err != nil {
		return err
	}
	if d.Decisions == 0 {
		return input.Errorf("%s: it holds no decisions", Name(paths))
	}
	d.Checksum = fmt.Sprintf("%x", sum.Sum(nil))
	pages := min(d.heldOut.count, mostMeasured)
	if pages > 0 {
		evenly := func(i int) int { return i * d.heldOut.count / pages }
		d.HeldOut, err = d.heldOut.read(d.shape, (pages-1)*pageSize+1, evenly)
	}
	return err
}

// add encodes some lines, with an encoder for each member of the team. It stores the pages, and writes them to sum.
func (d *Dataset) add(lines []numberedLine, team *parallel.Team, encoders []policy.Encoder, sum hash.Hash) error {
	parts := slices.Collect(slices.Chunk(lines, pageSize))
	pages := make([][]byte, len(parts))
	errs := make([]error, len(parts))
	team.Each(len(parts), func(member, i int) { pages[i], errs[i] = d.encodePage(parts[i], &encoders[member]) })
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	for i, page := range pages {
		to := &d.learning
		if (d.learning.count+d.heldOut.count)%holdOutEvery == 1 && len(parts[i]) == pageSize {
			to = &d.heldOut
		}
		if err := to.add(page); err != nil {
			return err
		}
		if d.vocabulary == nil {
			sum.Write(page)
			continue
		}
		for _, l := range parts[i] { // gob's bytes may differ from build to build
			sum.Write(bytes.TrimSpace(l.text))
		}
	}
	d.Decisions += len(lines)
	return nil
}

func (d *Dataset) encodePage(lines []numberedLine, encoder *policy.Encoder) ([]byte, error) {
	var page rollout.Result
	encoder.Reset()
	for _, l := range lines {
		s, err := parse(l.text, d.game, encoder, d.see)
		if err != nil {
			return nil, input.Errorf("%s: line %d: %w", l.path, l.number, err)
		}
		page.Samples = append(page.Samples, s)
	}
	if encoder.Facts != nil {
		encoder.Facts.Forget()
		return encodeFactPage(&page)
	}
	return page.EncodePage(), nil
}

// Draw returns n decisions to learn from, which are good until its next call.
func (d *Dataset) Draw(n int, seed uint64) ([]*rollout.Sample, error) {
	var chance env.Rand
	chance.Seed(seed)
	samples, err := d.learning.read(d.shape, n, func(int) int { return chance.IntN(d.learning.count) })
	return samples[:min(n, len(samples))], err
}

// Close removes the temporary files.
func (d *Dataset) Close() error {
	for _, file := range []*os.File{d.learning.pages, d.learning.starts, d.heldOut.pages, d.heldOut.starts} {
		_ = file.Close() // what it holds is of no more use
	}
	return d.space.Remove()
}

func (f *pageFile) create(path string) (err error) {
	if f.pages, err = os.Create(path); err != nil {
		return err
	}
	if f.starts, err = os.Create(path + ".starts"); err != nil {
		return err
	}
	return binary.Write(f.starts, binary.LittleEndian, f.size)
}

func (f *pageFile) add(page []byte) error {
	f.count++
	f.size += uint64(len(page))
	_, err := f.pages.Write(page)
	return cmp.Or(err, binary.Write(f.starts, binary.LittleEndian, f.size))
}

// read returns the samples of the pages that pick numbers, until it has enough.
func (f *pageFile) read(shape nn.Shape, enough int, pick func(i int) int) ([]*rollout.Sample, error) {
	var page []byte
	f.samples = f.samples[:0]
	for i := 0; len(f.samples) < enough; i++ {
		var span [16]byte
		if _, err := f.starts.ReadAt(span[:], 8*int64(pick(i))); err != nil {
			return nil, err
		}
		from, to := binary.LittleEndian.Uint64(span[:]), binary.LittleEndian.Uint64(span[8:])
		page = slices.Grow(page[:0], int(to-from))[:to-from]
		if _, err := f.pages.ReadAt(page, int64(from)); err != nil {
			return nil, err
		}
		if i == len(f.results) {
			f.decoders = append(f.decoders, rollout.Decoder{})
			f.results = append(f.results, rollout.Result{})
		}
		if err := f.decode(i, page, shape); err != nil {
			return nil, err
		}
		for j := range f.results[i].Samples {
			sample := &f.results[i].Samples[j]
			f.samples = append(f.samples, sample)
			if sample.Return == noReward {
				sample.Return = float32(math.NaN())
			}
			sample.Reward = sample.Return
		}
	}
	return f.samples, nil
}

// decode fills the i'th of the results.
func (f *pageFile) decode(i int, page []byte, shape nn.Shape) error {
	if f.hasFacts {
		return decodeFactPage(&f.results[i], page)
	}
	return f.decoders[i].Decode(&f.results[i], page, shape, false)
}
