package agents

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Checksum returns a text that changes when the agent's files do: its policy, or the files that the
// words of its command name. The game, an ID, matters only for "trained".
func (r *Ref) Checksum(game string) (string, error) {
	p, err := r.Policy(game)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	if p != nil {
		file, err := p.MarshalBinary()
		if err != nil {
			return "", blame(r.name, err)
		}
		sum.Write(file)
	}
	for _, word := range r.command {
		if !filepath.IsAbs(word) {
			word = filepath.Join(r.folder, word)
		}
		if err := copyIfFile(sum, word); err != nil {
			return "", blame(r.name, err)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

func copyIfFile(dst io.Writer, path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // It was only read.
	_, err = io.Copy(dst, f)
	return err
}
