// Package session loads, gates and runs a review of images. The screen and the
// headless commands both go through it, so each decision is made once.
//
// An [Inventory] says which images there are, and an [Executor] deletes them.
// The session adds the other users and the policy, and says what stops a deletion.
package session
