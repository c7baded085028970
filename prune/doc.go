// Package prune decides which revisions and images stay, counts the bytes at
// stake, and explains each verdict. It does no I/O, reads no clock and starts
// no goroutine.
//
// A catalog indexes one snapshot and resolves its references. A Review adds a
// policy and the user's toggles to it. An Approval is a plan turned into an
// upper bound, which narrows the review of a later snapshot. What differs between
// those two kinds of review is in mode.go.
package prune
