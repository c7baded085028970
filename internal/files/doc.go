// Package files reads and writes prune-review's own files: plans, reports,
// snapshots, and the lists of images in use, pushed and allowed. A reader's
// error names the file, the line and the cause. Write replaces a file atomically.
package files
