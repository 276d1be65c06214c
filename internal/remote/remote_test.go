package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestAttachmentsAreKeptByContent(t *testing.T) {
	thread := &Thread{Cache: new(Cache), Fetch: func(_ context.Context, a *Attachment) ([]byte, error) { return a.Data, nil }}
	parsed := 0
	parse := func([]byte) (*int, error) { parsed++; return new(parsed), nil } //nolint:unparam // Load wants the error
	get := func(text string, size int) int {
		a := Attach([]byte(text))
		a.Size = size
		n, err := Load(t.Context(), thread, a, "", parse)
		if err != nil {
			t.Fatal(err)
		}
		return *n
	}
	get("dropped", 7)
	first := get("kept", 4)
	for _, large := range []string{"x", "y", "z"} {
		if get(large, cacheBytes/2); get("kept", 4) != first {
			t.Error("an attachment in use was parsed again")
		}
	}
	if before := parsed; get("dropped", 7) != before+1 || thread.Cache.bytes > cacheBytes {
		t.Errorf("an unused attachment was kept, and the cache holds %d bytes", thread.Cache.bytes)
	}
	for a, want := range map[*Attachment]string{{digest(nil), 3, []byte("one")}: "not the one", {Size: MaxBytes + 1}: "1 to", nil: "1 to"} {
		if _, err := Load(t.Context(), thread, a, "", parse); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v; want one with %q", err, want)
		}
	}
}

func TestAFinalErrorIsTheSentinelWithItsText(t *testing.T) {
	if err := fmt.Errorf("on a worker: %w", Final(io.EOF.Error())); !errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%v is taken for the wrong error", err)
	}
}
