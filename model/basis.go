package model

// PolicyBasis is what a policy file, or the ImagePruner, said when a Policy was
// made from it. It tells a later edit from a setting that a flag overruled.
type PolicyBasis struct {
	// A nil setting is one that the file left out.
	KeepTagRevisions *int      `json:"keepTagRevisions,omitempty"`
	KeepYoungerThan  *Duration `json:"keepYoungerThan,omitempty"`
	// Rules is how many of the Policy's rules, from the first, are the file's.
	Rules int `json:"rules"`
}
