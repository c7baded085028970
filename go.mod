module github.com/prune-review/prune-review

go 1.26.0
