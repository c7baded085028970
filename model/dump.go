package model

// Dump says what a snapshot that was put together from files may lack.
type Dump struct {
	// MissingNamespaces have images in the dump, but their streams or their
	// workloads are not in it. They are sorted.
	MissingNamespaces []string `json:"missingNamespaces,omitempty"`
}
