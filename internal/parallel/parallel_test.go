package parallel

import (
	"testing"
	"time"
)

func TestEachIndexRunsOnceAndMembersDoNotOverlap(t *testing.T) {
	for _, size := range []int{1, 2, 5} {
		team := New(size)
		for n := range 60 {
			calls, byMember := make([]int, n), make([]int, size) // unguarded, for the race detector
			team.Each(n, func(member, i int) {
				calls[i]++
				byMember[member]++
			})
			for i, count := range calls {
				if count != 1 {
					t.Fatalf("size %d: index %d of %d ran %d times", size, i, n, count)
				}
			}
		}
		team.Close()
	}
}

func TestSleepingMembersWakeAndWorkAtOnce(*testing.T) {
	team := New(2)
	defer team.Close()
	time.Sleep(10 * patience)
	meet := make(chan struct{}) // a team that does not run both calls at once hangs here
	team.Each(2, func(_, i int) {
		if i == 0 {
			meet <- struct{}{}
		} else {
			<-meet
		}
	})
}
