// Wasm is the built-in games and their policies as a WebAssembly module, which clients/js builds.
package main

import (
	_ "github.com/trashgym/trashgym/env/builtin"
	"github.com/trashgym/trashgym/export/library"
)

func main() { library.Main() }
