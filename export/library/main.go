//go:build !js

package library

import (
	"fmt"
	"os"
)

// Main is all that a library's main function calls. In WebAssembly it answers JavaScript, and never
// returns. A C library never runs it. As a plain program it can only say how to build it, and exit.
func Main() {
	fmt.Fprintln(os.Stderr, "This is a library, and no program. Build it for C with -buildmode=c-shared, or for JavaScript with clients/js/build.js.")
	os.Exit(2)
}
