package training

import (
	"fmt"
	"math"
	"time"
)

// forecast knows how long the parts of a run have taken of late. No weight depends on it, except through a [Budget].
type forecast struct {
	memory         time.Duration // what is older than this counts for little
	seconds, steps float64       // of the rounds, with the older ones faded
	perGame        float64       // seconds for one game against each rival
	solving        float64       // seconds for an exploitability
	rounds         time.Duration // spent on all of them
}

func (f *forecast) noteRound(steps int64, took time.Duration) {
	kept := math.Exp(-took.Seconds() / f.memory.Seconds())
	f.seconds = kept*f.seconds + took.Seconds()
	f.steps = kept*f.steps + float64(steps)
	f.rounds += took
}

func (f *forecast) perStep() float64 { return max(f.seconds, 1e-9) / max(f.steps, 1) }

// secondsToEvaluate returns how long the evaluations that are still to come will take.
func (t *trainer) secondsToEvaluate() float64 {
	e := t.config.Eval
	points := math.Floor(float64(e.Points) * (1 - float64(t.Steps)/float64(t.config.Steps)))
	games := points*float64(e.Games) + float64(e.FinalGames)
	return t.forecast.perGame*games + t.forecast.solving*(points+1)
}

func (t *trainer) secondsLeft() float64 {
	return t.forecast.perStep()*float64(t.config.Steps-t.Steps) + t.secondsToEvaluate()
}

// announceTime says once how long the run will take, unless it is nearly over by then.
func (t *trainer) announceTime() {
	const enoughToTell, worthTelling = 3 * time.Second, 20 * time.Second
	if t.announced || t.forecast.rounds < enoughToTell {
		return
	}
	t.announced = true
	left := time.Duration(min(t.secondsLeft(), 1e9) * float64(time.Second))
	if left < worthTelling || t.config.Time > 0 && left > t.config.Time {
		return
	}
	t.log.Info("this run needs about " + roughly(left) + " more; with --budget a run fits the time that you give it")
}

func roughly(d time.Duration) string {
	switch {
	case d < 100*time.Second:
		return fmt.Sprintf("%.0f seconds", d.Round(5*time.Second).Seconds())
	case d < 100*time.Minute:
		return fmt.Sprintf("%.0f minutes", d.Minutes())
	}
	return fmt.Sprintf("%.1f hours", d.Hours())
}
