// Library is this game and its policies for other languages: as WebAssembly, or as a C library.
package main

import (
	_ "example.com/climb"
	"github.com/trashgym/trashgym/export/library"
)

func main() { library.Main() }
