package model

// The verdicts of the tags review.
const (
	TagOK           FindingVerdict = "ok"
	TagAllowed      FindingVerdict = "allowed"
	TagNotBuilt     FindingVerdict = "not-built"
	TagUnused       FindingVerdict = "unused"
	TagMissing      FindingVerdict = "missing"
	TagUnresolvable FindingVerdict = "unresolvable"
	TagUnverified   FindingVerdict = "unverified"
)

// Request is one image that a deployment will ask for.
type Request struct {
	// Text is the reference as resolved. It is empty if it could not be.
	Text   string
	Origin Origin
	Chain  []Hop
	// Inferred marks a guess, such as a reference inside an argument.
	Inferred bool
	// Answer is set when the request's source has answered it already.
	Answer *Answer
}

// Answer says whether a requested image is there.
type Answer struct {
	Verdict FindingVerdict
	Reason  FindingReason
	// Tags are those that the image does have, where they are known.
	Tags []string
}

// NewAnswer returns an answer that knows of no tags.
func NewAnswer(verdict FindingVerdict, rule Rule, message string) Answer {
	return Answer{Verdict: verdict, Reason: FindingReason{Rule: rule, Message: message}}
}

// Allowance excuses the requests that match both its globs. An empty one matches all.
type Allowance struct {
	Ref, Variable string
	Reason        string
	Source        string // file:line
}

// RequestFacts is what a finding of the tags review adds.
type RequestFacts struct {
	Origin     *Origin  `json:"origin,omitempty"`
	Inferred   bool     `json:"inferred,omitempty"`
	PushedTags []string `json:"pushedTags,omitzero"`
	Chain      []Hop    `json:"chain,omitzero"`
}

// Origin is where a request was made: a role's variable, or an object's field.
type Origin struct {
	Role     string    `json:"role,omitempty"`
	Variable string    `json:"variable,omitempty"`
	Object   *ObjectID `json:"object,omitempty"`
	Field    string    `json:"field,omitempty"`
	File     string    `json:"file,omitempty"` // of an object that came from a manifest
}

// String returns "role: variable" or "kind/name in namespace: field".
func (o Origin) String() string {
	if o.Object != nil {
		return o.Object.String() + ": " + o.Field
	}
	return o.Role + ": " + o.Variable
}

// Hop is one variable on the way from a request to its value.
type Hop struct {
	Variable string `json:"variable"`
	Source   string `json:"source"` // file:line
	Raw      string `json:"raw"`
	Value    string `json:"value"`
	// Depth is 0 for the request's own variable, and one more than that of the
	// variable that first read this one.
	Depth int `json:"depth"`
	// Shadows is the file:line of each definition that this one overrides.
	Shadows []string `json:"shadows,omitempty"`
}

// SourceMode says how the commit of a source was chosen.
type SourceMode string

// The modes of a source.
const (
	Predicted SourceMode = "predicted" // by a ref
	Recorded  SourceMode = "recorded"  // by a label of the built image
)

// ReportSources is what a report of the tags review adds.
type ReportSources struct {
	Mode    SourceMode   `json:"mode,omitempty"`
	Sources []SourceRead `json:"sources,omitempty"`
}

// SourceRead says which version of one source was read.
type SourceRead struct {
	Name   string     `json:"name"`
	Mode   SourceMode `json:"mode"`
	Git    string     `json:"git,omitempty"`
	Image  string     `json:"image,omitempty"`
	Path   string     `json:"path"`
	Ref    string     `json:"ref,omitempty"`
	Commit string     `json:"commit,omitempty"`
	// RecordedBy is the image whose label gave the commit or the digest.
	RecordedBy string `json:"recordedBy,omitempty"`
}
