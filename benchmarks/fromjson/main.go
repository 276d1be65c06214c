// Command fromjson is trashgym with two more games, war-json and traders-json. They are War and Traders
// without their encoders, and show what a policy learns from a view's JSON alone.
package main

import (
	"github.com/trashgym/trashgym/cmd"
	"github.com/trashgym/trashgym/internal/testkit/jsontest"
)

func main() {
	jsontest.Register("war")
	jsontest.Register("traders")
	cmd.Main()
}
