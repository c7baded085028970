// Package policy reads, layers and edits policies and pins. The files are read
// again whenever they matter, so that an edit which keeps more holds however late it comes.
package policy
