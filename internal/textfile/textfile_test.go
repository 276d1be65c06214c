package textfile

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/trashgym/trashgym/internal/input"
)

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "my café.txt")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFormsReadAlike(t *testing.T) {
	const clean = "name: café 🂡\n\nend\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	forms := []string{clean, crlf, "\ufeff" + crlf, strings.ReplaceAll(clean, "\n", "\r")}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			wide, _ := unicode.UTF16(order, mark).NewEncoder().String(crlf)
			forms = append(forms, wide)
		}
	}
	for _, form := range forms {
		if got, err := Read(save(t, form), int64(len(clean))); string(got) != clean {
			t.Errorf("the file %q reads as %q, %v", form, got, err)
		}
		if got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(form)))); string(got) != clean {
			t.Errorf("the stream %q reads as %q, %v", form, got, err)
		}
	}
	for form, want := range map[string]string{"": "", "a": "a", "caf\xe9": "café"} {
		if got, err := Read(save(t, form), 10); string(got) != want || err != nil {
			t.Errorf("%q reads as %q, %v", form, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for path, want := range map[string]string{
		save(t, "eleven long"):              "the limit is 10 bytes",
		save(t, "PK\x03\x04\x00\x00"):       "not a text file",
		t.TempDir():                         "is a folder",
		filepath.Join(t.TempDir(), "never"): "cannot read",
	} {
		if _, err := Read(path, 10); !input.IsBad(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q and the path", err, want)
		}
	}
}

func TestLinesComeWithoutWaitingForMore(t *testing.T) {
	r, w := io.Pipe()
	lines := Lines(r, 5)
	for _, sent := range []string{"\ufeffhello\r\n", "again\r", "\nlast\n"} {
		go io.WriteString(w, sent) //nolint:errcheck // a failure shows as a missing line
		if want := strings.Trim(sent, "\ufeff\r\n"); !lines.Scan() || lines.Text() != want {
			t.Fatalf("got %q, %v, want %q", lines.Text(), lines.Err(), want)
		}
	}
	go io.WriteString(w, "endless") //nolint:errcheck // as above
	if lines.Scan() || !input.IsBad(lines.Err()) || !strings.Contains(lines.Err().Error(), "line 4 is too long") {
		t.Errorf("got %q, %v", lines.Text(), lines.Err())
	}
}
