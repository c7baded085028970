// Package extract turns decoded API objects into the few facts that pruning
// needs: images, streams, and every place where an object names an image.
//
// It reports a reference as text, and leaves resolving it to package prune.
// Where references live is data: see builtin.go and custom.go.
package extract
