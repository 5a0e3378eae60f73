package story

import "cmp"

// Metadata is what an issue says about how it is to be worked on. It has no
// part in the estimate.
type Metadata struct {
	// EstimatedContext is in tokens.
	EstimatedContext int `json:"estimated_context"`
	// Difficulty is easy, medium or hard.
	Difficulty string `json:"difficulty"`
	// AssignedAgent is sonnet, haiku, opus or glm.
	AssignedAgent string `json:"assigned_agent"`
	// Blocks and BlockedBy are issue numbers of the same repository.
	Blocks    []int `json:"blocks"`
	BlockedBy []int `json:"blocked_by"`
}

func defaults() Metadata {
	return Metadata{EstimatedContext: 50000, Difficulty: "medium", AssignedAgent: "sonnet", Blocks: []int{}, BlockedBy: []int{}}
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

func (s sections) metadata() Metadata {
	m := Metadata{
		EstimatedContext: tokens(s.values[contextSection]),
		Difficulty:       choice(s.values[difficultySection], difficulties),
		AssignedAgent:    choice(s.values[agentSection], agents),
	}
	m.addReferences(s.values[blocksSection], &m.Blocks)
	m.addReferences(s.values[blockedBySection], &m.BlockedBy)
	m.Blocks, m.BlockedBy = unique(m.Blocks), unique(m.BlockedBy)
	return m
}
