// Package policy reads, layers and edits policies and pins. The files are read
// again whenever they matter, so that the stricter word wins however late it comes.
package policy
