package argument

// Section is a labelled part of the text. Its range excludes an inline heading.
type Section struct {
	Label string `json:"label"`
	Start int    `json:"start"`
	End   int    `json:"end"`

	Unknown Unknown `json:"-"`
}

// Role is the part that a sentence plays in the main argument of a text.
type Role string

// The roles of a sentence.
const (
	RoleNone     Role = "none"
	RoleEvidence Role = "evidence" // key evidence for a main claim
	RoleClaim    Role = "claim"    // a main claim
)

// Sentence is a range of the text and, once labelled, its role.
type Sentence struct {
	Start int  `json:"start"`
	End   int  `json:"end"`
	Role  Role `json:"role,omitempty"`
	// Score is the probability that Role is right. It is zero on a person's label.
	Score float64 `json:"score,omitempty"`

	Unknown Unknown `json:"-"`
}

// ComponentType tells a claim from evidence.
type ComponentType string

// The types of a component.
const (
	Claim    ComponentType = "claim"
	Evidence ComponentType = "evidence"
)

// Origin tells how a finding was reached.
type Origin string

// The origins of a finding.
const (
	OriginSpan     Origin = "span"     // found as an exact span, or as a link between two
	OriginSentence Origin = "sentence" // inferred from the role of a whole sentence
)

// Component is a claim or a piece of evidence.
type Component struct {
	// ID is unique within its document only, and not stable between runs.
	ID   string        `json:"id"`
	Type ComponentType `json:"type"`
	// Main marks a claim that states a main finding of the text.
	Main  bool `json:"main,omitempty"`
	Start int  `json:"start"`
	End   int  `json:"end"`
	// Text is exactly the document's text at [Start, End).
	Text   string `json:"text"`
	Origin Origin `json:"origin,omitempty"`
	// Score is the probability that the component is right. It is zero on a person's label.
	Score float64 `json:"score,omitempty"`

	Unknown Unknown `json:"-"`
}

// RelationType tells support from attack.
type RelationType string

// The types of a relation. Support is support for the authors' own claim, even
// a claim of no effect.
const (
	Support RelationType = "support"
	Attack  RelationType = "attack"
)

// Relation is a link from one component to another, both named by their ID.
type Relation struct {
	Source string       `json:"source"`
	Target string       `json:"target"`
	Type   RelationType `json:"type"`
	Origin Origin       `json:"origin,omitempty"`
	// Score is the probability that the link is right. It is zero on a person's label.
	Score float64 `json:"score,omitempty"`

	Unknown Unknown `json:"-"`
}
