// Package model is the vocabulary that the other packages share: what was read
// from a cluster (Snapshot), what the user wants (Policy), what was decided
// (Plan, Report) and what happened (Event, Result). It does no I/O.
package model
