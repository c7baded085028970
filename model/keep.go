package model

// KeepAnnotation, on an ImageStream, holds the pins of the team that owns it.
const KeepAnnotation = "prune-review/keep"
