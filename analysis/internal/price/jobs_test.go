package price

import (
	"context"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/trashgym/trashgym/analysis/internal/belief"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/remote"
)

// worker does each job with the handlers, from its JSON and its attachments alone.
type worker struct{ cache remote.Cache }

func (*worker) Discard(*remote.Attachment) {}

func (w *worker) Run(ctx context.Context, job remote.Job) ([]byte, error) {
	fetch := func(_ context.Context, wanted *remote.Attachment) (data []byte, _ error) {
		for _, a := range job.Attachments {
			if a != nil && a.Digest == wanted.Digest {
				data = a.Data
			}
		}
		return data, nil
	}
	return Handlers()[job.Kind](ctx, &remote.Thread{Cache: &w.cache, Fetch: fetch}, must(json.Marshal(job.Body)))
}

func TestWorkersGiveTheSameFigures(t *testing.T) {
	here := optionsOf(t, "kuhn", "expert")
	there := here
	there.Remote = new(worker)
	if !reflect.DeepEqual(must(here.Survey(t.Context(), 100)), must(there.Survey(t.Context(), 100))) {
		t.Error("the surveys differ")
	}

	learning := belief.Options{Game: here.Game.(env.Dealer), Reference: here.Reference, Decisions: 2, Pairs: 2000}
	s := setting{here.Game, here.Reference, Unit{Points: true, Scale: 2}, must(belief.Learn(t.Context(), learning))}
	_, games := match(t, here, entrant("random", here.Game), 6)
	var tasks []reviewTask
	for _, g := range games {
		tasks = append(tasks, reviewTask{g, 0, 1, 50, weightedWorlds}, reviewTask{g, 0, 1, 50, exactWorlds})
	}
	want := must(doAll[reviewed](t.Context(), here, s, tasks))
	got := must(doAll[reviewed](t.Context(), there, s, tasks))
	if !reflect.DeepEqual(got, want) || want[0].Moves[0].Verdict == nil {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
