package fault

// ForeignNamespace is the cause when the state namespace may belong to someone else.
const ForeignNamespace Cause = "the state namespace is someone else's"
