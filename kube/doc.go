// Package kube stands between API servers, or files of their objects, and
// package model. It reads a cluster into a snapshot, keeps up with it, and makes
// the writes that a review has approved.
//
// Reads retry a transient failure. A write makes one attempt, and reports
// such a failure as a *model.TransientError, because its caller sets the pace.
package kube
