package argument

// SDGTag ties a record to one target of the Sustainable Development Goals.
type SDGTag struct {
	// Goal counts from 1 to 17.
	Goal int `json:"goal"`
	// Target is the goal's number, a full stop and a digit or letter, such as "7.2" or "3.b".
	Target string `json:"target,omitempty"`
	// Terms are the words that matched, as the title, text or keywords spell them.
	Terms []string `json:"terms,omitzero"`

	Unknown Unknown `json:"-"`
}
