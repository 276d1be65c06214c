// Package tensorfile reads and writes the safetensors files that hold policies and resume state.
//
// A file's metadata names its format and the version of it, and holds a SHA-256 checksum of all
// the rest, so that a foreign, newer, cut or altered file is told apart and refused.
package tensorfile

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"github.com/trashgym/trashgym/internal/input"
	"github.com/trashgym/trashgym/internal/nn"
)

// MaxHeader bounds the header, which holds the metadata, in bytes.
const MaxHeader = 32 << 20

// Format is one kind of file.
type Format struct {
	Name     string // like "trashgym policy"
	Version  int    // the one that is written, and the newest that can be read
	MaxBytes int64
}

// File is metadata and named float32 tensors.
type File struct {
	Metadata map[string]string
	tensors  map[string]safetensors.TensorView
}

// New returns a file without tensors.
func New(metadata map[string]string) *File {
	return &File{metadata, map[string]safetensors.TensorView{}}
}

// Put adds tensors.
func (f *File) Put(tensors ...nn.Tensor) error {
	for _, t := range tensors {
		view, err := safetensors.NewTensorView(safetensors.F32, dims(t), nn.AppendBytes(nil, t.Get()))
		if err != nil {
			return err
		}
		f.tensors[t.Name] = view
	}
	return nil
}

// Fill is the opposite of Put. It refuses a number that is not finite.
func (f *File) Fill(tensors ...nn.Tensor) error {
	for _, t := range tensors {
		view, ok := f.tensors[t.Name]
		if !ok || view.DType() != safetensors.F32 || !slices.Equal(view.Shape(), dims(t)) {
			return input.Errorf("it lacks the float32 tensor %s of shape %v", t.Name, t.Dims)
		}
		values := nn.FromBytes(view.Data())
		if !nn.Finite(values) {
			return input.Errorf("it holds a weight that is not finite")
		}
		t.Set(values)
	}
	return nil
}

func dims(t nn.Tensor) []uint64 {
	d := make([]uint64, len(t.Dims))
	for i, n := range t.Dims {
		d[i] = uint64(n)
	}
	return d
}

// checksum hashes each metadata key but its own with its value, and then each tensor's name with
// its bytes. Both go in order of name, and each string follows its length as 8 little-endian bytes.
func (f *File) checksum() string {
	hash := sha256.New()
	add := func(name string, data []byte) {
		for _, s := range [][]byte{[]byte(name), data} {
			hash.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(s))))
			hash.Write(s)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(f.Metadata)) {
		if key != "sha256" {
			add(key, []byte(f.Metadata[key]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.tensors)) {
		add(name, f.tensors[name].Data())
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Encode returns the bytes of f, which gains the format's metadata. Equal files give equal bytes.
func (format Format) Encode(f *File) ([]byte, error) {
	f.Metadata["format"], f.Metadata["format_version"] = format.Name, strconv.Itoa(format.Version)
	f.Metadata["sha256"] = f.checksum()
	data, err := safetensors.Serialize(f.tensors, f.Metadata)
	if err == nil && binary.LittleEndian.Uint64(data) > MaxHeader {
		return nil, input.Errorf("the names and other metadata of a %s may take at most %d MiB",
			format.Name, MaxHeader>>20)
	}
	return data, err
}

// Decode is the opposite of Encode. The file refers to data.
func (format Format) Decode(data []byte) (*File, error) {
	f, err := format.parse(data)
	if err != nil {
		return nil, err
	}
	if name := f.Metadata["format"]; name != format.Name {
		return nil, input.Errorf("it is a safetensors file, but not a %s (its format is %s)", format.Name, input.Quote(name))
	}
	version, err := strconv.Atoi(f.Metadata["format_version"])
	if version > format.Version {
		return nil, input.Newer("it", version, format.Version)
	}
	if err != nil || version < 1 || f.Metadata["sha256"] != f.checksum() {
		return nil, input.Errorf("it has been altered or damaged: its checksum does not match")
	}
	return f, nil
}

func (format Format) parse(data []byte) (*File, error) {
	const prefix = 8 // the header's length
	if len(data) <= prefix {
		return nil, input.Errorf("it is cut short, at %d bytes", len(data))
	}
	header := binary.LittleEndian.Uint64(data)
	if data[prefix] != '{' || header > MaxHeader {
		return nil, input.Errorf("it is not a %s: it does not start like a safetensors file", format.Name)
	}
	size := prefix + header
	var metadata safetensors.Metadata
	if size <= uint64(len(data)) {
		if err := metadata.UnmarshalJSON(data[prefix:size]); err != nil {
			return nil, input.Errorf("it has been altered or damaged: its header cannot be read: %.200w", err)
		}
		for _, info := range metadata.Tensors() {
			size = max(size, prefix+header+info.DataOffsets[1])
		}
	}
	if size > uint64(len(data)) {
		return nil, input.Errorf("it is cut short: it has %d bytes, and needs at least %d", len(data), size)
	}
	parsed, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, input.Errorf("it has been altered or damaged: %.200w", err)
	}
	f := New(metadata.Metadata())
	for _, t := range parsed.Tensors() {
		f.tensors[t.Name] = t.TensorView
	}
	return f, nil
}

// Read returns the bytes of a file that is not over the format's size.
func (format Format) Read(path string) ([]byte, error) {
	info, err := os.Stat(path) // before opening, which for a named pipe would wait for a writer
	switch {
	case err != nil:
		return nil, input.Errorf("%w", err)
	case !info.Mode().IsRegular():
		return nil, input.Errorf("%s is not a regular file", path)
	case info.Size() > format.MaxBytes:
		return nil, input.Errorf("%s has %d MB; the limit for a %s is %d MB", path, info.Size()>>20, format.Name, format.MaxBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	return data, nil
}
