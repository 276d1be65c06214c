package rollout

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// notTaught stands for the teacher's move where there is no teacher.
const notTaught = -1

// lesson is the learner's waiting decisions, as a teacher takes them.
type lesson struct {
	views   []env.View
	rngs    []*rand.Rand
	actions []env.Action
}

// askTeacher notes its move in each episode that waits for the learner.
func (w *Worker) askTeacher(ctx context.Context) (err error) {
	waiting, l := w.learner.episodes, &w.lesson
	if w.job.Teacher == "" || len(waiting) == 0 {
		return nil
	}
	l.views, l.rngs, l.actions = l.views[:0], l.rngs[:0], l.actions[:0]
	for _, e := range waiting {
		l.views, l.rngs, l.actions = append(l.views, e.view), append(l.rngs, e.rng), append(l.actions, 0)
	}
	teacher := waiting[0].teacher
	if batcher, ok := teacher.(env.BatchAgent); ok && !env.Listens(teacher) && len(w.mix.drawn) == 1 && !w.mix.drawn[0] {
		err = batcher.ActBatch(ctx, l.actions, l.views, l.rngs)
	} else {
		for i := 0; i < len(waiting) && err == nil; i++ {
			e := waiting[i]
			l.actions[i], err = e.feed.Act(ctx, e.teacher, e.table.Seat(), e.view, e.rng)
		}
	}
	for i := 0; i < len(waiting) && err == nil; i++ {
		e := waiting[i]
		if e.taught = slices.Index(w.learner.inputs[i].Legal(), int32(l.actions[i])); e.taught < 0 {
			err = fmt.Errorf("it chose %q, which is not legal", e.spec.ActionName(l.actions[i]))
		}
	}
	return err
}
