package facts

// variety is how much some values differ.
type variety struct {
	distinct, games int
	novelty         float64 // the share of the later games' that the earlier ones did not have
}

// mostNovelty is that of values which a run will meet again and again.
const mostNovelty = 0.1

// many reports whether there are enough values to judge by.
func (v variety) many() bool   { return v.distinct >= 32 && v.games >= 8 }
func (v variety) unique() bool { return v.many() && v.novelty > 0.9 }

// isLater reports whether a value is in the second half of all, which come game by game.
func isLater(o occurrence, all []occurrence) bool { return o.game > all[len(all)/2].game }

func varietyOf[K comparable](all []occurrence, identity func(tape) K) variety {
	early := map[K]bool{}
	games, later, novel := 0, 0, 0
	for i, o := range all {
		if i == 0 || o.game != all[i-1].game {
			games++
		}
		id := identity(o.value)
		if !isLater(o, all) {
			early[id] = true
			continue
		}
		later++
		if !early[id] {
			early[id] = false
			novel++
		}
	}
	return variety{len(early), games, float64(novel) / float64(max(later, 1))}
}
