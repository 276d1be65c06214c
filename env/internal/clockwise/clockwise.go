// Package clockwise counts seats round a table, to the left, without a division or a branch.
package clockwise

import "math/bits"

// Seat returns the seat that is so many places on from another, for up to one full round.
func Seat(from, places, players int) int { return wrap(from+places-players, players) }

// Places undoes Seat: it returns how far on from one seat another is.
func Places(from, to, players int) int { return wrap(to-from, players) }

// wrap adds players to a negative n.
func wrap(n, players int) int { return n + players&(n>>(bits.UintSize-1)) }
