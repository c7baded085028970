// Package suggest finds ways to free more than a review does. It sorts tags into
// families by their names, proposes the mildest rules that reach a goal, and
// measures any rule. It does no I/O, and changes no review.
package suggest
