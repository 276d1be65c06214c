package training

import (
	"log/slog"
	"math"

	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/nn"
	"github.com/trashgym/trashgym/training/internal/optim"
	"github.com/trashgym/trashgym/training/internal/rollout"
)

// playedGames is the source of a run that plays: against itself, its league or fixed opponents,
// and by its own moves or a teacher's.
type playedGames struct {
	config   *Config
	mix      *rollout.Mix
	newAgent rollout.NewAgent
	sender   *sender // of jobs to other machines, or nil
	log      *slog.Logger

	warnedOfStalling bool
}

// Games are played whole, and their length is known only afterwards. These bound a batch all the same.
const (
	overshoot   = 1.5     // a batch is at most this many times the size asked for
	usualJob    = 1024    // steps
	jobSlack    = 4096    // steps that a job may play over that share of its plan
	longestGame = 1 << 15 // the most steps that a plan allows for one game
)

// jobSteps returns the steps that a job is meant to give.
func (c *Config) jobSteps(usual float64) float64 {
	const fewestJobs, mostJobs = 4, 64
	batch := float64(c.fitConfig().Batch)
	return max(min(usual, batch/fewestJobs), batch/mostJobs)
}

// mostPlayed bounds the steps that the jobs of a batch play.
func (c *Config) mostPlayed() float64 {
	batch := float64(min(int64(c.fitConfig().Batch), c.Steps))
	return overshoot*(batch+longestGame) + jobSlack*math.Ceil(batch/c.jobSteps(usualJob))
}

// plan cuts a batch into jobs, whose sizes do not depend on who will play them.
func (g *playedGames) plan(p *plan, s *state, seed planSeed) {
	batch := float64(g.config.fitConfig().Batch)
	jobSteps := g.config.jobSteps(usualJob)
	if g.mix.Hosted() { // a request moves all the games of a job, and is dear
		jobSteps = g.config.jobSteps(2 * usualJob)
	}
	if float64(p.Most) < 1.25*batch {
		batch = 1.1*float64(p.Most) + 1 // the surplus is dropped, which beats a last batch of a few steps
	}
	var chance env.Rand
	chance.Seed(seed.own)
	for batch > 0 {
		job := rollout.Job{Seed: chance.Uint64(), Teacher: g.config.teacher(), Facts: s.Facts}
		s.chooseOpponent(&job, g.config.League, &chance)
		length := min(*s.stepsPerGame(&job), longestGame)
		job.Games = int(math.Ceil(min(jobSteps, batch) / length))
		planned := float64(job.Games) * length
		job.MaxSteps = int(overshoot*planned) + jobSlack
		p.Jobs = append(p.Jobs, job)
		batch -= planned
	}
	p.SampleSeed = env.Derive(seed.own, 0)
}

func (s *state) stepsPerGame(job *rollout.Job) *float64 {
	if job.SelfPlay() {
		return &s.SelfPlaySteps
	}
	return &s.OneSeatSteps
}

func (g *playedGames) newCollector(m optim.Machine, shape nn.Shape) collector {
	if g.sender != nil {
		return newGameCollector(g.config, g.sender)
	}
	return newGameCollector(g.config, newLocalPlayer(g.mix, m, shape, g.newAgent))
}

func (g *playedGames) record(s *state, plans []plan, outcomes []outcome, m *Metrics) {
	var dealt, finished, cut int
	for i, p := range plans {
		for j, played := range outcomes[i].Played {
			s.noteLength(&p.Jobs[j], played)
			played.Margin /= s.learner.rewardUnit()
			s.scoreSnapshot(&p.Jobs[j], played)
			dealt += played.Games
			finished += played.Finished
			cut += played.Cut
		}
	}
	s.Games += int64(dealt)
	m.TruncatedShare = float64(dealt-finished) / float64(dealt)
	const worrying = 0.1
	unpaid := dealt - finished
	if g.mix.Families[0].Example.Spec().Payoff == env.Scores { // which are kept at the game's own limit
		unpaid = cut
	}
	if float64(unpaid) > worrying*float64(dealt) && !g.warnedOfStalling {
		g.warnedOfStalling = true
		g.log.Warn("many games do not end, and teach nothing about winning: "+
			"the players are stalling, or the limit on a game's length is too low",
			"truncated", unpaid, "games", dealt, "update", s.Updates+1)
	}
}

// noteLength updates the steps that a game like those of a job is expected to give.
// A game that was cut off is taken to have been half over.
func (s *state) noteLength(job *rollout.Job, played jobCounts) {
	const memory, shortest = 4096, 1e-3 // in steps
	games := float64(played.Games) - float64(played.Cut)/2
	length := s.stepsPerGame(job)
	*length = max(shortest, (memory+float64(played.Steps))/(memory / *length + games))
}

// publish keeps a moving average of the weights. Its window follows the steps done, not those planned,
// so that it is never far behind wherever the run stops.
func (g *playedGames) publish(s *state, steps int, m *Metrics) {
	c := g.config.fitConfig()
	if 2*steps >= c.Batch { // a last short batch would say little by itself
		s.Agreement = Agreement{}
	}
	s.Agreement.add(m.Agreement)
	window := c.Average * float64(s.Steps)
	if window > float64(steps) {
		s.published.MoveToward(s.Net, float32(float64(steps)/window))
	} else {
		copy(s.published.Params, s.Net.Params)
	}
}

func (*playedGames) checksum() string { return "" }
func (*playedGames) Close() error     { return nil }
