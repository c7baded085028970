package input

import (
	"iter"
	"runtime"
)

// parser reads the sections of one file.
type parser struct {
	Options
	file string
}

// parsed is what a piece of a file held, or its first fault.
type parsed struct {
	docs []Document
	err  error
}

// job parses one piece of a file.
type job func() parsed

func (p parser) jobs(text []byte) iter.Seq[job] {
	return func(yield func(job) bool) {
		for s := range sections(text) {
			jobs := []job{func() parsed { return p.section(s) }}
			if p.SplitLists {
				jobs = p.listJobs(s)
			}
			for _, j := range jobs {
				if !yield(j) {
					return
				}
			}
		}
	}
}

// inOrder works a little ahead on every processor, since the YAML parser is the
// slowest part of reading manifests.
func inOrder(jobs iter.Seq[job]) iter.Seq[parsed] {
	return func(yield func(parsed) bool) {
		var ahead []chan parsed
		window := 8 * runtime.GOMAXPROCS(0)
		for j := range jobs {
			result := make(chan parsed, 1)
			go func() { result <- j() }()
			if ahead = append(ahead, result); len(ahead) == window {
				if !yield(<-ahead[0]) {
					return
				}
				ahead = ahead[1:]
			}
		}
		for _, result := range ahead {
			if !yield(<-result) {
				return
			}
		}
	}
}
