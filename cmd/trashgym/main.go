// Trashgym trains, measures and plays opponents for the Trash family of card games.
// Run "trashgym --help" for its commands.
package main

import "github.com/trashgym/trashgym/cmd"

func main() { cmd.Main() }
