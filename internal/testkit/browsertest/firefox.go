package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/trashgym/trashgym/internal/testkit/testenv"
)

// preferences keep Firefox off the network. Marionette turns its updates and telemetry off, and with no names
// to resolve and no proxy, whatever is left can reach nothing. A test gives its server by address.
const preferences = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("services.settings.server", "data:,");
`

// patience is how long a page or an element is waited for.
const patience = 3 * time.Minute

// Firefox is a headless browser that is driven by Marionette, its own form of WebDriver. A step that fails ends
// the test.
type Firefox struct {
	t    testing.TB
	conn net.Conn
	in   *bufio.Reader
}

// StartFirefox returns a browser that is closed when the test ends.
func StartFirefox(t testing.TB) *Firefox {
	t.Helper()
	program, profile := testenv.Program(t, "firefox-esr", "firefox"), t.TempDir()
	f := &Firefox{t: t}
	f.check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600))
	browser := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	browser.Env = append(os.Environ(), "HOME="+profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	log, err := browser.StdoutPipe()
	f.check(err)
	f.check(browser.Start())
	t.Cleanup(func() {
		_ = browser.Process.Kill()      // unless it has ended already
		_, _ = io.Copy(io.Discard, log) // until its children have followed, and left the profile alone
		_ = browser.Wait()
	})

	f.conn, err = net.Dial("tcp", "127.0.0.1:"+f.portIn(log))
	f.check(err)
	t.Cleanup(func() { _ = f.conn.Close() })
	go func() { _, _ = io.Copy(io.Discard, log) }() // or a full pipe would stop it
	f.in = bufio.NewReader(f.conn)
	f.receive(new(any)) // its greeting
	f.call("NewSession", object{}, nil)
	wait := patience.Milliseconds()
	f.call("SetTimeouts", object{"implicit": wait, "script": wait, "pageLoad": wait}, nil)
	return f
}

type object = map[string]any

func (f *Firefox) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal("Firefox: ", err)
	}
}

func (f *Firefox) portIn(log io.Reader) string {
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, port, ok := strings.Cut(lines.Text(), "Listening on port "); ok {
			return port
		}
	}
	f.t.Fatal("Firefox ended before Marionette listened")
	return ""
}

// receive reads a message, which is its length, a colon, and JSON.
func (f *Firefox) receive(dst any) {
	var size int
	_, err := fmt.Fscanf(f.in, "%d:", &size)
	f.check(err)
	message := make([]byte, size)
	_, err = io.ReadFull(f.in, message)
	f.check(err)
	f.check(json.Unmarshal(message, dst))
}

// call sends a command, and stores its value.
func (f *Firefox) call(command string, parameters object, value any) {
	f.t.Helper()
	message, err := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	f.check(err)
	_, err = fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	f.check(err)
	var failure struct{ Error, Message string }
	f.receive(&[]any{nil, nil, &failure, &struct{ Value any }{value}})
	if failure.Error != "" {
		f.t.Fatalf("Firefox: %s: %s: %s", command, failure.Error, failure.Message)
	}
}

// Open loads a page in a window of this size.
func (f *Firefox) Open(url string, width, height int) {
	f.t.Helper()
	f.call("SetWindowRect", object{"width": width, "height": height}, nil)
	f.call("Navigate", object{"url": url}, nil)
}

// Await waits for an element that matches the selector, and returns its ID.
func (f *Firefox) Await(selector string) string {
	f.t.Helper()
	var element map[string]string
	f.call("FindElement", object{"using": "css selector", "value": selector}, &element)
	return element["element-6066-11e4-a52e-4f735466cecf"] // WebDriver's name for it
}

// Click waits for an element, and clicks it with the mouse.
func (f *Firefox) Click(selector string) {
	f.t.Helper()
	f.call("ElementClick", object{"id": f.Await(selector)}, nil)
}

// Run calls a JavaScript function in the page, and stores what it gives or promises.
func (f *Firefox) Run(result any, function string, args ...any) {
	f.t.Helper()
	script := "return (" + function + "\n)(...arguments)"
	f.call("ExecuteScript", object{"script": script, "args": append([]any{}, args...)}, result)
}

// Screenshot returns the window as a PNG.
func (f *Firefox) Screenshot() (png []byte) {
	f.t.Helper()
	f.call("TakeScreenshot", object{"full": false}, &png)
	return png
}
