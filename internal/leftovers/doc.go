// Package leftovers decides which objects of an old release can be deleted now
// that a new one is applied. It does no I/O.
//
// [Compare] finds what the new side dropped. [Diff.Review] gives each such
// object a verdict, which the user may toggle. [Review.Approve] freezes the
// outcome into a [Plan], which can only shrink while it is carried out.
package leftovers
