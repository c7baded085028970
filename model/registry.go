package model

import "strings"

const registryScheme = "oci://"

// RegistryCluster names a registry where plans, journals and pins name a cluster.
// All reviews of one host share it, whatever their prefix.
func RegistryCluster(host string) Cluster { return Cluster{Server: registryScheme + host} }

// Registry returns the host, if c is a RegistryCluster.
func (c Cluster) Registry() (host string, ok bool) {
	if host, ok = strings.CutPrefix(c.Server, registryScheme); !ok {
		return "", false
	}
	return host, true
}

// Registry is what a snapshot of any OCI registry adds. Its Streams are
// repositories, and each Image has its own manifest as the last of its Blobs.
type Registry struct {
	Capabilities
	// Untagged holds each repository's manifests that none of its tags or indexes lists.
	Untagged map[StreamName][]Digest
	// Subjects holds the manifest that each referrer is about.
	Subjects map[Digest]Digest
	// Unread says why a repository could not be read whole. It loses nothing.
	Unread map[StreamName]string
}

// Capabilities is what a kind of registry can do. Each zero value is the most careful one.
type Capabilities struct {
	// Kind is the product's name, such as Harbor. It is empty if that is unknown.
	Kind  string
	Sees  Visibility
	Untag UntagEffect
	// Undo says whether, and how long, a deletion can be undone. It completes "restore works ".
	Undo string
	// Reclaim says what frees the bytes. It completes "the space comes back ".
	Reclaim string
	// CannotDelete says why nothing can be deleted through this API, if so.
	CannotDelete string
}

// Visibility is how much of a repository its registry lists.
type Visibility uint8

// Each includes those before it.
const (
	SeesTags Visibility = iota
	SeesUntagged
	SeesHistory
)

// UntagEffect is what comes of deleting a tag by its name.
type UntagEffect uint8

const (
	// CannotUntag means that a tag goes only with its manifest, and so with all its other tags.
	CannotUntag UntagEffect = iota
	// UntagEndsLast means that a manifest goes with its last tag.
	UntagEndsLast
	// UntagKeepsDigest means that the manifest always stays.
	UntagKeepsDigest
)

// AgeSource says what the time of a tag's newest revision is.
type AgeSource string

// The sources. Only a push time tells the order of two tags whose times are equal.
const (
	AgePushed    AgeSource = ""
	AgeFirstSeen AgeSource = "first-seen" // the tag is at least this old
	AgeBuilt     AgeSource = "built"
	AgeUnknown   AgeSource = "unknown" // the time is zero
)

// RegistryInputs is how a plan's registry was read.
type RegistryInputs struct {
	// Address is HOST[/PREFIX].
	Address      string   `json:"address"`
	Repositories []string `json:"repositories,omitempty"`
	AgeFromBuilt bool     `json:"ageFromBuilt,omitempty"`
	// Cluster is the API server whose workloads were read, unless NoCluster is set.
	Cluster   string `json:"cluster,omitempty"`
	NoCluster bool   `json:"noCluster,omitempty"`
	Storage   string `json:"storage,omitempty"`
}

// The rules that only a review of any registry has. The last keeps, and the others lock.
const (
	RuleUnreadRepository Rule = "unread-repository" // Detail: why
	RuleImmutable        Rule = "immutable"
	RuleOtherRepository  Rule = "other-repository" // Detail: the repository
	RuleSharesManifest   Rule = "shares-manifest"  // Detail: what would go with it
	RuleUnknownAge       Rule = "unknown-age"
)
