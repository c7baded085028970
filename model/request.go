package model

// RequestFacts is what a finding of the tags review adds.
type RequestFacts struct {
	Origin     *Origin  `json:"origin,omitempty"`
	PushedTags []string `json:"pushedTags,omitzero"`
	Chain      []Hop    `json:"chain,omitzero"`
}

// Origin is where a request was made: a role's variable, or an object's field.
type Origin struct {
	Role     string    `json:"role,omitempty"`
	Variable string    `json:"variable,omitempty"`
	Object   *ObjectID `json:"object,omitempty"`
	Field    string    `json:"field,omitempty"`
}

// Hop is one variable on the way from a request to its value.
type Hop struct {
	Variable string   `json:"variable"`
	Source   string   `json:"source"` // file:line
	Raw      string   `json:"raw"`
	Value    string   `json:"value"`
	Shadows  []string `json:"shadows,omitempty"`
}

// ReportSources is what a report of the tags review adds.
type ReportSources struct {
	Mode string `json:"mode,omitempty"`
}
