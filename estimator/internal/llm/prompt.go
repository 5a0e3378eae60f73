package llm

import (
	"embed"
	"encoding/json"
	"slices"
	"strings"
	"text/template"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

//go:embed prompts
var promptFiles embed.FS

var templates = template.Must(template.ParseFS(promptFiles, "prompts/*.tmpl"))

// Prompt is one request to a model.
type Prompt struct {
	System, User string
	// Schema stays raw JSON, so that "reasoning" stays ahead of "points".
	Schema    json.RawMessage
	MaxTokens int
}

// Example is a story with its points, shown to the model.
type Example struct {
	Story  story.Story
	Points points.Points
}

// Shots is the number of examples in a few-shot prompt.
const Shots = 3

func builtIn() []Example {
	return []Example{
		{story.Story{Title: "Add a currency filter to the invoice list", Description: "The list already filters by date and customer."}, points.Snap(3)},
		{story.Story{
			Title:       "Take payments through a second provider",
			Description: "Checkout, refunds and the nightly reconciliation must work with both. Its API is new to us.",
		}, points.Snap(8)},
		{story.Story{Title: "Correct a spelling mistake on the pricing page"}, points.Snap(1)},
	}
}

// Tokens that are set aside for each kind of reply.
const (
	pointsTokens    = 64
	reasoningTokens = 400
	splitTokens     = 700
	metadataTokens  = 256
	// scoreTokens is one story's entry in a rubric reply, without its title.
	scoreTokens = 56
)

// fields is what the templates are filled with.
type fields struct {
	Project      string
	Stories      []story.Story
	Examples     []Example
	TeamExamples bool
	Reason       bool
	Judge        int
}

// ZeroShot asks for a story's points.
func ZeroShot(project string, s story.Story, window int) Prompt {
	return fit("story", fields{Project: project, Stories: []story.Story{s}}, pointsTokens, window)
}

// ChainOfThought asks for reasoning, and then for the points.
func ChainOfThought(project string, s story.Story, window int) Prompt {
	return fit("story", fields{Project: project, Stories: []story.Story{s}, Reason: true}, reasoningTokens, window)
}

// FewShot shows the team's examples, most useful first, filled up with built-in ones.
func FewShot(project string, s story.Story, team []Example, window int) Prompt {
	examples := slices.Concat(team, builtIn())[:Shots]
	for i := range examples {
		examples[i].Story = shorten(examples[i].Story, window/24)
	}
	// The most useful example stands nearest to the story.
	slices.Reverse(examples)
	data := fields{Project: project, Stories: []story.Story{s}, Examples: examples, TeamExamples: len(team) >= Shots}
	return fit("story", data, pointsTokens, window)
}

// Rubric asks for the factors of each story, in the wording of judge 0, 1 or 2.
func Rubric(project string, stories []story.Story, judge, window int) Prompt {
	reply := pointsTokens
	for _, s := range stories {
		reply += scoreTokens + tokens(s.Title)
	}
	return fit("rubric", fields{Project: project, Stories: stories, Judge: judge}, reply, window)
}

// Split asks for the smaller stories that make up a large one.
func Split(project string, s story.Story, window int) Prompt {
	return fit("split", fields{Project: project, Stories: []story.Story{s}}, splitTokens, window)
}

// Metadata asks what an issue says of its context, difficulty, agent and dependencies.
func Metadata(issue story.Story, window int) Prompt {
	return fit("metadata", fields{Stories: []story.Story{issue}}, metadataTokens, window)
}

// fit writes a prompt, with the stories shortened to the room that its fixed
// parts and its reply leave in the window.
func fit(name string, data fields, reply, window int) Prompt {
	stories := data.Stories
	data.Project = plain(cut(data.Project, 60))
	data.Stories = make([]story.Story, len(stories))
	for i, s := range stories {
		data.Stories[i] = shorten(s, 0)
	}
	system := render(name+".system", data)
	room := window - reply - chatTokens - tokens(system) - tokens(render(name+".user", data))
	for i, share := range shares(stories, room) {
		data.Stories[i] = shorten(stories[i], share)
	}
	return Prompt{System: system, User: render(name+".user", data), Schema: []byte(render(name+".schema", data)), MaxTokens: reply}
}

func render(name string, data fields) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		panic(err) // The templates are embedded, and the tests run each of them.
	}
	return text.String()
}
