package textfile

import (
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
		wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		forms = append(forms, wide)
	}
	for _, form := range forms {
		if got, err := Read(save(t, form), len(clean)); string(got) != clean {
			t.Errorf("the file %q reads as %q, %v", form, got, err)
		}
		var got string
		for lines := Lines(iotest.OneByteReader(strings.NewReader(form)), len("name: café 🂡")); lines.Scan(); {
			got += lines.Text() + "\n"
		}
		if got != clean {
			t.Errorf("the stream %q reads as %q", form, got)
		}
	}
	for form, want := range map[string]string{"": "", "a": "a\n", "caf\xe9": "caf\ufffd\n", "\ufeffcaf\xe9": "caf\ufffd\n", "a\rb\r\nc\n\r": "a\nb\nc\n\n"} {
		if got, err := Read(save(t, form), 10); string(got) != want || err != nil {
			t.Errorf("%q reads as %q, %v", form, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for path, want := range map[string]string{
		save(t, "eleven long"):              "the limit is 10 bytes",
		save(t, "eleven\nlong."):            "too large",
		t.TempDir():                         "is a folder",
		filepath.Join(t.TempDir(), "never"): "cannot read",
	} {
		if _, err := Read(path, 10); !input.IsBad(err) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q and the path", err, want)
		}
	}
}

func TestALongLineIsNamed(t *testing.T) {
	lines := Lines(strings.NewReader("hello\r\nagain\r\nendless"), 5)
	var got []string
	for lines.Scan() {
		got = append(got, lines.Text())
	}
	if err := lines.Err(); len(got) != 2 || !input.IsBad(err) || !strings.Contains(err.Error(), "line 3 is too long") {
		t.Errorf("got %q, %v", got, err)
	}
}
