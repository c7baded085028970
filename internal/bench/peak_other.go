//go:build !unix

package main

import "os"

// peakMiB returns 0, which is printed as unknown: this system reports no peak of an ended process.
func peakMiB(*os.ProcessState) float64 { return 0 }
