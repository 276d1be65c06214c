package belief

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/atomicfile"
	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/internal/tensorfile"
	"github.com/trashgym/trashgym/internal/version"
)

var format = tensorfile.Format{Name: "trashgym belief", Version: 1, MaxBytes: 5 * nn.MaxParameters}

const (
	suffix    = ".belief"
	mostFiles = 64 // in a cache, since a server's visitors choose the rules
)

// MarshalBinary returns the weights as the cache and a worker take them.
func (w *Weights) MarshalBinary() ([]byte, error) {
	file := tensorfile.New(map[string]string{"missed": input.FormatFloat(w.missed)})
	if err := file.Put(w.net.Tensors()...); err != nil {
		return nil, err
	}
	return format.Encode(file)
}

// Parse is the opposite of [Weights.MarshalBinary]. It refuses weights of another size than the game's.
func Parse(data []byte, spec env.Spec) (*Weights, error) {
	shape := shapeFor(spec)
	if err := shape.Validate(); err != nil {
		return nil, err
	}
	file, err := format.Decode(data)
	if err != nil {
		return nil, err
	}
	missed, err := strconv.ParseFloat(file.Metadata["missed"], 64)
	if err != nil {
		return nil, err
	}
	w := &Weights{nn.New(shape), missed}
	return w, file.Fill(w.net.Tensors()...)
}

// cachedOrNew returns the same weights whatever the cache holds. A file that cannot be read or written
// only costs the time to learn them again.
func (l learner) cachedOrNew(ctx context.Context) (*Weights, error) {
	if l.Cache == "" {
		return l.learn(ctx)
	}
	key, err := l.key(ctx)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(l.Cache, key+suffix)
	if w, err := load(path, l.Game.Spec()); err == nil {
		return w, nil
	}
	w, err := l.learn(ctx)
	if err != nil {
		return nil, err
	}
	_ = store(path, w)
	return w, nil
}

// key names all that the weights depend on. A game, its dealer or a bot may be edited and keep its
// versions, so the key also holds the first pairs that they give.
func (l learner) key(ctx context.Context) (string, error) {
	pairs, err := l.playPart(ctx, 0, 0)
	if err != nil {
		return "", err
	}
	var policy any
	if l.Reference.Pack != nil {
		policy, _ = l.Reference.Pack() // another program cannot be packed, and is known by its play alone
	}
	sum := sha256.New()
	settings := []any{version.String(), l.kernels.Name(), l.Game.Spec(), l.Reference.Name, policy, l.Pairs}
	if err := json.NewEncoder(sum).Encode(settings); err != nil {
		return "", err
	}
	for _, p := range pairs {
		for _, numbers := range []any{
			p.real.Features.Index, p.real.Features.Value, p.dealt.Features.Index, p.dealt.Features.Value,
		} {
			if err := binary.Write(sum, binary.LittleEndian, numbers); err != nil {
				return "", err
			}
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

func load(path string, spec env.Spec) (*Weights, error) {
	data, err := format.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(data, spec)
}

func store(path string, w *Weights) error {
	data, err := w.MarshalBinary()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := atomicfile.Write(path, data); err != nil {
		return err
	}
	return prune(filepath.Dir(path))
}

// prune removes the oldest weights from a full cache, and leaves any other file alone.
func prune(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var names []string
	written := map[string]time.Time{}
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && filepath.Ext(entry.Name()) == suffix && len(entry.Name()) == 2*sha256.Size+len(suffix) {
			names = append(names, entry.Name())
			written[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(names, func(a, b string) int { return written[b].Compare(written[a]) })
	for _, name := range names[min(len(names), mostFiles):] {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
