package story

import "cmp"

// Metadata is what an issue says about how it is to be worked on. It has no
// part in the estimate.
type Metadata struct {
	// EstimatedContext is how many tokens a coding agent is expected to need for the work.
	EstimatedContext int `json:"estimated_context"`
	// Difficulty is easy, medium or hard.
	Difficulty string `json:"difficulty"`
	// AssignedAgent is sonnet, haiku, opus or glm.
	AssignedAgent string `json:"assigned_agent"`
	// Blocks and BlockedBy are issue numbers of the same repository.
	Blocks    []int `json:"blocks"`
	BlockedBy []int `json:"blocked_by"`
}

// defaults returns the metadata of an issue that states none. Its lists are
// empty and not nil, so that JSON shows them as [].
func defaults() Metadata {
	return Metadata{
		EstimatedContext: 50000,
		Difficulty:       "medium",
		AssignedAgent:    "sonnet",
		Blocks:           []int{},
		BlockedBy:        []int{},
	}
}

// Stated returns only the metadata that a body states; the other fields are zero.
func Stated(body string) Metadata {
	return readSections(body).metadata()
}

// Or returns m, with other's value in each field that m leaves empty.
func (m Metadata) Or(other Metadata) Metadata {
	m.EstimatedContext = cmp.Or(m.EstimatedContext, other.EstimatedContext)
	m.Difficulty = cmp.Or(m.Difficulty, other.Difficulty)
	m.AssignedAgent = cmp.Or(m.AssignedAgent, other.AssignedAgent)
	if len(m.Blocks) == 0 {
		m.Blocks = other.Blocks
	}
	if len(m.BlockedBy) == 0 {
		m.BlockedBy = other.BlockedBy
	}
	return m
}

// isEmpty reports whether no field of m has a value.
func (m Metadata) isEmpty() bool {
	hasValue := m.EstimatedContext != 0 || m.Difficulty != "" || m.AssignedAgent != ""
	hasReference := len(m.Blocks) > 0 || len(m.BlockedBy) > 0
	return !hasValue && !hasReference
}

// metadata reads the values in the metadata sections. Those that are missing stay zero.
func (s sections) metadata() Metadata {
	m := Metadata{
		EstimatedContext: readTokens(s.values[contextSection]),
		Difficulty:       readChoice(s.values[difficultySection], difficulties),
		AssignedAgent:    readChoice(s.values[agentSection], agents),
	}
	m.addReferences(s.values[blocksSection], &m.Blocks)
	m.addReferences(s.values[blockedBySection], &m.BlockedBy)
	m.Blocks = unique(m.Blocks)
	m.BlockedBy = unique(m.BlockedBy)
	return m
}
