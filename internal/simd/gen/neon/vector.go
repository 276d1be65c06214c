package main

import (
	"slices"

	"github.com/trashgym/trashgym/internal/simd/gen/kernel"
)

// constants broadcasts the first n numbers that the argument k points to.
func constants(n int) []group {
	k, all := arg("k"), make([]group, n)
	for i := range all {
		all[i] = vectors(1)
		emit("VLD1R.P 4(%v), [V%d.S4]", k, all[i][0])
	}
	return all
}

// eachLine runs body once for each of the argument's vectors, and then moves the pointers on.
func eachLine(pointers []reg, body func()) {
	repeat("vector", arg("vectors"), 1, func() {
		body()
		advance(pointers...)
	})
}

func drain() {
	function("drainNEON", kernel.Drain, func() {
		dst, src, zero := arg("dst"), arg("src"), slices.Repeat(zeros(1), line)
		eachLine([]reg{dst, src}, func() {
			x := load(line, src, 0)
			fadd(x, x, load(line, dst, 0))
			store(x, dst, 0)
			store(zero, src, 0)
		})
	})
}

func sumSquares() {
	function("sumSquaresNEON", kernel.SumSquares, func() {
		p, sums := arg("x"), zeros(line)
		eachLine([]reg{p}, func() {
			x := load(line, p, 0)
			fmla(sums, x, x)
		})
		total(sums, result())
	})
}

func adam() {
	function("adamNEON", kernel.Adam, func() {
		k := constants(8)
		scale, beta1, rest1, beta2, rest2, rate, epsilon, flush := k[0], k[1], k[2], k[3], k[4], k[5], k[6], k[7]
		w, mean, square, grad, zero := arg("w"), arg("mean"), arg("square"), arg("grad"), slices.Repeat(zeros(1), line)
		blend := func(p reg, beta, rest, x group) group {
			moment := vectors(line)
			move(moment, flush)
			scope(func() { fmla(moment, load(line, p, 0), beta) })
			fmla(moment, x, rest)
			fsub(moment, moment, flush)
			store(moment, p, 0)
			return moment
		}
		eachLine([]reg{w, mean, square, grad}, func() {
			g := load(line, grad, 0)
			fmul(g, g, scale)
			store(zero, grad, 0)
			m := blend(mean, beta1, rest1, g)
			fmul(g, g, g)
			v := blend(square, beta2, rest2, g)
			fsqrt(v)
			fadd(v, v, epsilon)
			fdiv(m, m, v)
			x := load(line, w, 0)
			fmls(x, m, rate)
			store(x, w, 0)
		})
	})
}

// exp splits x into n ln 2 + r, takes a polynomial for e^r, and adds n to its exponent.
func exp() {
	function("expNEON", kernel.Exp, func() {
		k := constants(12)
		floor, log2e, round, ln2High, ln2Low, terms := k[0], k[1], k[2], k[3], k[4], k[5:]
		dst, src := arg("dst"), arg("src")
		eachLine([]reg{dst, src}, func() {
			r, shifted, n := load(line, src, 0), vectors(line), vectors(line)
			fmax(r, r, floor)
			move(shifted, round)
			fmla(shifted, r, log2e) // its low bits are now n
			fsub(n, shifted, round)
			fmls(r, n, ln2High)
			fmls(r, n, ln2Low)
			y, turns := terms[0], []group{n, vectors(line)} // a multiply-add overwrites its addend
			for i, term := range terms[1:] {
				move(turns[i%2], term)
				fmla(turns[i%2], y, r)
				y = turns[i%2]
			}
			for _, v := range shifted {
				emit("VSHL $23, V%d.S4, V%d.S4", v, v)
			}
			add(y, y, shifted)
			store(y, dst, 0)
		})
	})
}
