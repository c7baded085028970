package fault

// The causes in a look at the registry's storage.
const (
	StorageUnknown   Cause = "the storage cannot be found"
	MostlyOrphans    Cause = "most of the storage is orphaned" // the subject is a limit that would allow it
	OrphansOverLimit Cause = "the orphans are over the limit"
)
