// Blackjack is every command of trashgym, with this game.
package main

import (
	"github.com/trashgym/trashgym/cmd"
	_ "github.com/trashgym/trashgym/examples/blackjack"
)

func main() { cmd.Main() }
