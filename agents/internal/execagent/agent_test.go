package execagent

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/child"
	"github.com/trashgym/trashgym/internal/input"
)

// The test binary is also the program under test, when its first argument is "bot".
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "bot" {
		os.Exit(m.Run())
	}
	mode, rest := os.Args[2], os.Args[3:]
	if mode == "child" { // holds a connection for as long as it lives
		conn, _ := net.Dial("tcp", rest[0])
		_, _ = io.Copy(io.Discard, conn)
		return
	}
	if mode == "eager" {
		fmt.Println(`{"action":1}`)
	}
	for n, lines := 0, bufio.NewScanner(os.Stdin); lines.Scan(); n++ {
		switch mode {
		case "say":
			fmt.Println(rest[n%len(rest)])
		case "expect":
			if lines.Text() == rest[n] {
				fmt.Println(`{"action":1}`)
			} else {
				fmt.Println("no:", lines.Text()[30:])
			}
		case "stutter":
			fmt.Println(`{"action":1}`)
			time.Sleep(50 * time.Millisecond)
			fmt.Println(`{"action":1}`)
		case "crash":
			fmt.Fprintln(os.Stderr, "trace\nout of cheese")
			os.Exit(3)
		case "flood":
			fmt.Print(strings.Repeat("x", 2*maxReply))
		case "parent":
			_ = exec.Command(os.Args[0], "bot", "child", rest[0]).Start()
			fmt.Println(`{"action":1}`)
		case "hang":
			time.Sleep(time.Hour)
		}
	}
}

var spec = env.Spec{ID: "toy", Actions: []string{"a", "b", "c", "d"}, Segments: []env.Segment{{Size: 2}}}

type view struct {
	Seat int `json:"seat"`
}

func (*view) Legal() env.Mask      { return env.MaskOf(1, 3) }
func (*view) Encode(dst []float32) { dst[0], dst[1] = 0.5, 1 }
func (*view) Validate() error      { return nil }
func (*view) String() string       { return "" }

func bot(t *testing.T, timeout time.Duration, args ...string) *Agent {
	t.Helper()
	a, err := Start(child.Program{Command: append([]string{os.Args[0], "bot"}, args...), Timeout: timeout}, spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func act(ctx context.Context, a *Agent) error {
	_, err := a.Act(ctx, new(view), rand.New(rand.NewPCG(0, 0)))
	return err
}

func TestRequest(t *testing.T) {
	const rest = `"view":{"seat":0},"observation":[0.5,1],"legal":[1,3],"legal_names":["b","d"]}`
	a := bot(t, time.Minute, "expect",
		`{"version":1,"game":"toy","table":"7-0","events":[{"kind":"draw","seat":1,"text":"Seat 1 drew."}],`+rest,
		`{"version":1,"game":"toy","table":"","events":[],`+rest)
	a.Hear("7-0", []env.Event{{Kind: "draw", Seat: 1, Text: "Seat 1 drew."}})
	if err := errors.Join(act(t.Context(), a), act(t.Context(), a), a.Close()); err != nil {
		t.Error(err)
	}
}

func TestActFollowsProbabilities(t *testing.T) {
	a, rng := bot(t, time.Minute, "say", "\ufeff\r\n"+`{"probabilities":[0.2,0.8]}`+"\r"), rand.New(rand.NewPCG(1, 1))
	var counts [4]int
	for range 500 {
		action, err := a.Act(t.Context(), new(view), rng)
		if err != nil {
			t.Fatal(err)
		}
		counts[action]++
	}
	if counts[1] < 70 || counts[1] > 130 || counts[1]+counts[3] != 500 {
		t.Errorf("actions chosen: %v", counts)
	}
}

func TestProbabilities(t *testing.T) {
	dst, views := [][]float64{make([]float64, 4), make([]float64, 4)}, []env.View{new(view), new(view)}
	a := bot(t, time.Minute, "say", `{"probabilities":[0,0.25,0,0.75]}`, `{"action":"d"}`, `{"action":3.0}`)
	if err := a.Probabilities(t.Context(), dst, views); err != nil || fmt.Sprint(dst) != "[[0 0.25 0 0.75] [0 0 0 1]]" {
		t.Errorf("%v, %v", dst, err)
	}
	fickle := bot(t, time.Minute, "say", `{"action":1}`, `{"action":3}`)
	if err := fickle.Probabilities(t.Context(), dst, views); err == nil || !strings.Contains(err.Error(), "two different actions") {
		t.Errorf("a program with its own dice: %v", err)
	}
}

func TestFaults(t *testing.T) {
	for want, args := range map[string][]string{
		`(exit status 3); its last words were "out of cheese"`: {"crash"},
		"longer than the limit":                                {"flood"},
		`it answered "hello", which is neither`:                {"say", "hello"},
		`"2", which is not legal; the legal actions are [1 3]`: {"say", `{"action":2}`},
		`it answered "3", which is neither`:                    {"say", "3"},
		"no-break space":                                       {"say", "{\"action\":\u00a01}"},
		"add up to 2":                                          {"say", `{"probabilities":[1,1]}`},
		"negative":                                             {"say", `{"probabilities":[-1,2]}`},
		`0.5 to "a", which is not legal`:                       {"say", `{"probabilities":[0.5,0.5,0,0]}`},
		"3 probabilities":                                      {"say", `{"probabilities":[1,0,0]}`},
		"probabilities[0] is null":                             {"say", `{"probabilities":[null,1]}`},
		"probabilities[2] is null":                             {"say", `{"probabilities":[0,1,null,0]}`},
		"more answers than it was asked for":                   {"stutter"},
	} {
		a := bot(t, time.Minute, args...)
		if err := errors.Join(act(t.Context(), a), a.Close()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", args, err, want)
		}
	}
	if err := act(t.Context(), bot(t, 50*time.Millisecond, "hang")); err == nil || !strings.Contains(err.Error(), "no answer within 50ms") {
		t.Errorf("a program that hangs: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if err := act(ctx, bot(t, time.Hour, "hang")); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
	if _, err := Start(child.Program{Command: []string{"no such program"}}, spec); !input.IsBad(err) {
		t.Errorf("a missing program: %v", err)
	}
}

func TestNoShiftedAnswerIsUsed(t *testing.T) {
	for name, c := range map[string]struct {
		args    []string
		sound   int  // answers before the spare one
		knocked bool // it shows in time only to a writer that waits for its reader
	}{
		"in one write":       {args: []string{"say", `{"action":1}` + "\n" + `{"action":1}`}},
		"at a later request": {args: []string{"say", `{"action":1}`, `{"action":1}` + "\r\n\r\n" + `{"action":3}`}, sound: 1},
		"after a pause":      {args: []string{"stutter"}, sound: 1, knocked: true},
		"before any request": {args: []string{"eager"}, knocked: true},
	} {
		if c.knocked && runtime.GOOS != "linux" {
			continue
		}
		a := bot(t, time.Minute, c.args...)
		var err error
		for range c.sound + 1 {
			err = act(t.Context(), a)
		}
		if !errors.Is(err, child.ErrUnasked) {
			t.Errorf("a spare answer %s: the error is %v", name, err)
		}
	}
}

func TestCloseEndsGrandchildren(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // nothing was written
	a := bot(t, time.Minute, "parent", listener.Addr().String())
	if err := act(t.Context(), a); err != nil {
		t.Fatal(err)
	}
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close() //nolint:errcheck // nothing was written
	if err := errors.Join(a.Close(), conn.SetDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the grandchild lives on")
	}
}

func TestWords(t *testing.T) {
	have, err := input.Words(` py  "C:\my bots\é.py" --name='it"s' '' a\b`)
	if want := []string{"py", `C:\my bots\é.py`, `--name=it"s`, "", `a\b`}; err != nil || !slices.Equal(have, want) {
		t.Errorf("%q, %v", have, err)
	}
	for _, command := range []string{"", " ", `py "bot`} {
		if _, err := input.Words(command); !input.IsBad(err) {
			t.Errorf("%q: %v", command, err)
		}
	}
}

func FuzzReply(f *testing.F) {
	for _, seed := range []string{
		`{"action":1}`, `{"action":"d"}`, `{"action":[1]}`, `{"action":1,"probabilities":[1,0]}`, "null",
		`{"probabilities":[0.33,0.66]}`, `{"probabilities":[1e308,1e308]}`, `{"probabilities":[]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		p := make([]float64, 4)
		if _, err := readReply(p, line, spec, []env.Action{1, 3}); err != nil {
			return
		}
		if !json.Valid(line) || p[0] != 0 || p[2] != 0 || p[1] < 0 || p[3] < 0 || !(math.Abs(p[1]+p[3]-1) < 1e-12) {
			t.Errorf("%q gave %v", line, p)
		}
	})
}
