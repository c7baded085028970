package model

// State says why a user is idle: it runs nothing now, and will not until someone
// acts. It is only shown. An idle user holds its images like any other.
type State uint8

// The states. The zero value is a user that runs, or may start by itself.
const (
	StateActive State = iota
	StateScaledToZero
	StateSuspended
	StateFinished
	// StateRollback is a revision that its owner keeps in order to roll back to it.
	StateRollback
)
