package server

import "testing"

// The main flow is the lobby, a game to its end, and its review.
func TestTheMainFlowInChromium(t *testing.T) {
	p := newPage(launch(t), t, desktop)
	p.enter(newHost(t, Config{Game: "leduc"}))
	p.deal("leduc")
	p.await(running)
	p.finish()
	p.click("#ask-review")
	p.await(reviewed)
}

// reviewed is in the page once the review has come.
const reviewed = ".walk .summary"
