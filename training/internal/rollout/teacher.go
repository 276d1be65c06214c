package rollout

import (
	"context"
	"fmt"
	"slices"

	"github.com/trashgym/trashgym/env"
)

// notTaught stands for the teacher's move where there is no teacher.
const notTaught = -1

// askTeacher notes its move in each episode that waits for the learner. Under drawn rules, tables may
// have teachers of their own.
func (w *Worker) askTeacher(ctx context.Context, waiting []*env.Table) error {
	for len(waiting) > 0 {
		teacher := w.episodes[waiting[0].Place].teacher
		pupils := 1
		for pupils < len(waiting) && w.episodes[waiting[pupils].Place].teacher == teacher {
			pupils++
		}
		actions, err := teacher.Choose(ctx, waiting[:pupils])
		if err != nil {
			return err
		}
		for i, a := range actions {
			e := &w.episodes[waiting[i].Place]
			e.taught = slices.Index(e.input.Legal(), int32(a))
			if e.taught < 0 {
				return fmt.Errorf("teacher %s: it chose %q, which is not legal", w.job.Teacher, e.Spec.ActionName(a))
			}
		}
		waiting = waiting[pupils:]
	}
	return nil
}
