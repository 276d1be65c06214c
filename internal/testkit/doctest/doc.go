// Package doctest has tests that run the code and commands of the manual as a reader would.
package doctest
