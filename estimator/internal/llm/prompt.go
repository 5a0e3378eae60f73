package llm

import (
	"cmp"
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

// Brief is what every prompt is written for.
type Brief struct {
	Project string
	Scale   points.Scale
	// Window is how many tokens the prompt and its reply may take together.
	Window int
	// Explanation asks for a field of that name in place of "reasoning", which
	// Anthropic's models may refuse to fill.
	Explanation bool
}

// Example is a story with its points, shown to the model.
type Example struct {
	Story  story.Story
	Points points.Given
}

// Shots is the number of examples in a few-shot prompt.
const Shots = 3

// builtIn has a medium, a large and a trivial story.
func builtIn(scale points.Scale) []Example {
	like := func(step int) points.Given { return scale.At(stretch(step, points.Steps, scale.Len())) }
	return []Example{
		{story.Story{Title: "Add a currency filter to the invoice list", Description: "The list already filters by date and customer."}, like(2)},
		{story.Story{
			Title:       "Take payments through a second provider",
			Description: "Checkout, refunds and the nightly reconciliation must work with both. Its API is new to us.",
		}, like(4)},
		{story.Story{Title: "Correct a spelling mistake on the pricing page"}, like(0)},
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
	Brief
	Stories  []story.Story
	Examples []Example
	// Sample stands in the system prompt, which a server can cache.
	Sample       []Example
	TeamExamples bool
	Reason       bool
	Judge        int
}

// ZeroShot asks for a story's points.
func ZeroShot(brief Brief, s story.Story) Prompt {
	return fit("story", fields{Brief: brief, Stories: []story.Story{s}}, pointsTokens)
}

// ChainOfThought asks for reasoning, and then for the points.
func ChainOfThought(brief Brief, s story.Story) Prompt {
	return fit("story", fields{Brief: brief, Stories: []story.Story{s}, Reason: true}, reasoningTokens)
}

// FewShot shows the team's examples, most useful first, filled up with built-in ones.
func FewShot(brief Brief, s story.Story, team []Example) Prompt {
	examples := nearestLast(slices.Concat(team, builtIn(brief.Scale))[:Shots], brief.Window/24)
	return fit("story", fields{Brief: brief, Stories: []story.Story{s}, Examples: examples, TeamExamples: len(team) >= Shots}, pointsTokens)
}

// nearestLast shortens examples, and puts the most useful one nearest to the story.
func nearestLast(examples []Example, budget int) []Example {
	examples = slices.Clone(examples)
	for i := range examples {
		examples[i].Story = shorten(examples[i].Story, budget)
	}
	slices.Reverse(examples)
	return examples
}

// Team shows as much of a sample of the team's issues as fits a budget of
// tokens, and then the most similar ones. The system prompt depends on the
// sample alone.
func Team(brief Brief, s story.Story, sample, similar []Example, budget int) Prompt {
	if len(sample) <= Shots {
		return FewShot(brief, s, similar)
	}
	const titleTokens, frameTokens, mostDetail = 30, 8, 40
	budget = min(budget, brief.Window*9/16)
	detail := min(max(budget/len(sample)-titleTokens, 0), mostDetail)
	var shown []Example
	for _, example := range sample {
		text := strings.Join(strings.Fields(cut(example.Story.Description+" "+example.Story.AcceptanceCriteria, detail)), " ")
		example.Story = story.Story{Title: plain(cut(example.Story.Trimmed().Title, titleTokens)), Description: plain(text)}
		if budget -= frameTokens + tokens(example.Story.Title+example.Story.Description); budget < 0 {
			break
		}
		shown = append(shown, example)
	}
	slices.SortStableFunc(shown, func(a, b Example) int { return cmp.Compare(a.Points, b.Points) })
	data := fields{Brief: brief, Stories: []story.Story{s}, Sample: shown, Examples: nearestLast(similar, min(brief.Window/48, 2*mostDetail)), TeamExamples: true}
	return fit("story", data, pointsTokens)
}

// Rubric asks for the factors of each story, in the wording of judge 0, 1 or 2.
func Rubric(brief Brief, stories []story.Story, judge int) Prompt {
	reply := pointsTokens
	for _, s := range stories {
		reply += scoreTokens + tokens(s.Title)
	}
	return fit("rubric", fields{Brief: brief, Stories: stories, Judge: judge}, reply)
}

// Split asks for the smaller stories that make up a large one.
func Split(brief Brief, s story.Story) Prompt {
	return fit("split", fields{Brief: brief, Stories: []story.Story{s}}, splitTokens)
}

// Metadata asks what an issue says of its context, difficulty, agent and dependencies.
func Metadata(brief Brief, issue story.Story) Prompt {
	return fit("metadata", fields{Brief: brief, Stories: []story.Story{issue}}, metadataTokens)
}

// fit writes a prompt, with the stories shortened to the room that its fixed
// parts and its reply leave in the window.
func fit(name string, data fields, reply int) Prompt {
	stories := data.Stories
	data.Project = plain(cut(data.Project, 60))
	data.Stories = make([]story.Story, len(stories))
	for i, s := range stories {
		data.Stories[i] = shorten(s, 0)
	}
	system := render(name+".system", data)
	room := data.Window - reply - chatTokens - tokens(system) - tokens(render(name+".user", data))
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
