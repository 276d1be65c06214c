// Libtrashgym is a policy as a library, for C, C# and game engines. Its interface is
// trashgym.h. Building it takes cgo, and so a C compiler:
//
//	go build -buildmode=c-shared -o dist/libtrashgym.so ./cmd/libtrashgym
package main

import (
	_ "github.com/trashgym/trashgym/env/builtin"
	"github.com/trashgym/trashgym/export/library"
)

func main() { library.Main() }
