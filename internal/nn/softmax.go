package nn

import "math"

// Softmax appends the probabilities that logits give at a temperature, and reports whether the
// logits were finite. At temperature 0 the first of the largest takes all.
func Softmax(dst []float64, logits []float32, temperature float64) (_ []float64, finite bool) {
	best, check := 0, float32(0)
	for i, z := range logits {
		check += z * 0
		if z > logits[best] {
			best = i
		}
	}
	from, sum := len(dst), 0.0
	for i, z := range logits {
		e := 0.0
		if i == best {
			e = 1
		} else if temperature > 0 {
			e = math.Exp((float64(z) - float64(logits[best])) / temperature)
		}
		dst, sum = append(dst, e), sum+e
	}
	for i := from; i < len(dst); i++ {
		dst[i] /= sum
	}
	return dst, check == 0
}

// Sample returns the index that u, from [0, 1), picks. Whatever the rounding, it is never one
// of probability 0.
func Sample(probabilities []float64, u float64) int {
	pick := 0
	for i, p := range probabilities {
		if p > 0 {
			if pick, u = i, u-p; u < 0 {
				break
			}
		}
	}
	return pick
}
