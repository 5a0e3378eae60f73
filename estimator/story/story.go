// Package story reads an issue's Markdown into what is estimated, the Story,
// and the Metadata that stands beside it.
package story

// Story is the text that an estimate is made from.
type Story struct {
	Title              string `json:"title"`
	Description        string `json:"description"`
	AcceptanceCriteria string `json:"acceptance_criteria"`
}
