// Package library makes a Go program into a library that plays policies for other languages. It knows
// the games that the program imports:
//
//	import (
//		_ "example.com/mygame"
//		"github.com/trashgym/trashgym/export/library"
//	)
//
//	func main() { library.Main() }
//
// Built by clients/js/build.js, that is the WebAssembly module of the JavaScript package. Built with
// -buildmode=c-shared or c-archive, it is the C library of cmd/libtrashgym/trashgym.h.
package library
