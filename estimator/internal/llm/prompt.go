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

// templates has three templates for each kind of prompt: KIND.system, KIND.user and KIND.schema.
var templates = template.Must(template.ParseFS(promptFiles, "prompts/*.tmpl"))

// Prompt is one request to a model.
type Prompt struct {
	System, User string
	// Schema is the JSON schema of the reply. It is raw JSON, because a map would sort its
	// keys, and the model has to write its reasoning before its points.
	Schema json.RawMessage
	// MaxTokens limits the reply.
	MaxTokens int
}

// PromptSettings are what every kind of prompt depends on, besides its stories.
type PromptSettings struct {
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

// builtInExamples are for a team that has too few of its own. They are a medium, a large and
// a trivial story, of 3, 8 and 1 points on the default scale.
func builtInExamples(scale points.Scale) []Example {
	medium := story.Story{
		Title:       "Add a currency filter to the invoice list",
		Description: "The list already filters by date and customer.",
	}
	large := story.Story{
		Title:       "Take payments through a second provider",
		Description: "Checkout, refunds and the nightly reconciliation must work with both. Its API is new to us.",
	}
	trivial := story.Story{Title: "Correct a spelling mistake on the pricing page"}
	likeDefaultStep := func(step int) points.Given { return scale.At(stretch(step, points.Steps, scale.Len())) }
	return []Example{
		{Story: medium, Points: likeDefaultStep(2)},
		{Story: large, Points: likeDefaultStep(4)},
		{Story: trivial, Points: likeDefaultStep(0)},
	}
}

// These are the tokens that are set aside for each kind of reply.
const (
	pointsTokens    = 64
	reasoningTokens = 400
	splitTokens     = 700
	metadataTokens  = 256
	// scoreTokens is one story's entry in a rubric reply, without its title.
	scoreTokens = 56
)

// templateData is what the templates are filled with.
type templateData struct {
	PromptSettings
	// Stories are those that the model is asked about. Only a rubric prompt has more than one.
	Stories []story.Story
	// Examples are shown just before the story, in the user's message.
	Examples []Example
	// Sample is shown in the system prompt, which a server can cache.
	Sample []Example
	// TeamExamples says that the examples are the team's own. They then replace the descriptions of the sizes.
	TeamExamples bool
	// Reason asks the model for its reasoning.
	Reason bool
	// Judge chooses the role in a rubric prompt: 0 is a developer, 1 a tester and 2 an architect.
	Judge int
}

// aboutStory returns the data of a prompt about one story.
func aboutStory(settings PromptSettings, s story.Story) templateData {
	return templateData{PromptSettings: settings, Stories: []story.Story{s}}
}

// ZeroShot asks for a story's points, without examples.
func ZeroShot(settings PromptSettings, s story.Story) Prompt {
	return buildPrompt("story", aboutStory(settings, s), pointsTokens)
}

// ChainOfThought asks for reasoning, and then for the points.
func ChainOfThought(settings PromptSettings, s story.Story) Prompt {
	data := aboutStory(settings, s)
	data.Reason = true
	return buildPrompt("story", data, reasoningTokens)
}

// FewShot asks for a story's points, and shows Shots examples. The team's examples are given
// with the most useful first. If they are too few, built-in ones are added.
func FewShot(settings PromptSettings, s story.Story, team []Example) Prompt {
	// The bodies of the examples together take at most an eighth of the window.
	bodyBudget := settings.Window / (8 * Shots)
	examples := slices.Concat(team, builtInExamples(settings.Scale))[:Shots]
	data := aboutStory(settings, s)
	data.Examples = prepareExamples(examples, bodyBudget)
	data.TeamExamples = len(team) >= Shots
	return buildPrompt("story", data, pointsTokens)
}

// prepareExamples cuts each example's body to a budget of tokens. It also reverses the
// examples, so that the most useful one stands nearest to the story in the prompt.
func prepareExamples(examples []Example, bodyBudget int) []Example {
	examples = slices.Clone(examples)
	for i := range examples {
		examples[i].Story = shorten(examples[i].Story, bodyBudget)
	}
	slices.Reverse(examples)
	return examples
}

// These limit one issue in the sample of a Team prompt.
const (
	sampleTitleTokens = 30
	sampleBodyTokens  = 40
	// sampleFrameTokens covers the issue's points and the punctuation of its line.
	sampleFrameTokens = 8
)

// SampleRoom returns the most tokens that the sample of a Team prompt may take. It is a
// little over half of the window.
func SampleRoom(settings PromptSettings) int { return settings.Window * 9 / 16 }

// Team asks for a story's points. It shows as much of a sample of the team's issues as fits
// a budget of tokens, and then the issues that are most similar to the story. The system
// prompt holds the sample and nothing about the story, so that a server can cache it.
func Team(settings PromptSettings, s story.Story, sample, similar []Example, budget int) Prompt {
	if len(sample) <= Shots {
		return FewShot(settings, s, similar)
	}
	// The sample needs the room, so the bodies of the similar issues together take at most a
	// sixteenth of the window.
	bodyBudget := min(settings.Window/(16*Shots), 2*sampleBodyTokens)
	data := aboutStory(settings, s)
	data.Sample = prepareSample(sample, min(budget, SampleRoom(settings)))
	data.Examples = prepareExamples(similar, bodyBudget)
	data.TeamExamples = true
	return buildPrompt("story", data, pointsTokens)
}

// prepareSample shortens each example to one line, takes as many from the start as fit a
// budget of tokens, and sorts them by their points.
func prepareSample(sample []Example, budget int) []Example {
	evenShare := budget / len(sample)
	bodyBudget := min(max(evenShare-sampleTitleTokens, 0), sampleBodyTokens)
	var shown []Example
	for _, example := range sample {
		title := cut(example.Story.Trimmed().Title, sampleTitleTokens)
		body := cut(example.Story.Description+" "+example.Story.AcceptanceCriteria, bodyBudget)
		bodyOnOneLine := strings.Join(strings.Fields(body), " ")
		short := story.Story{Title: escapeMarks(title), Description: escapeMarks(bodyOnOneLine)}
		budget -= sampleFrameTokens + tokens(short.Title+short.Description)
		if budget < 0 {
			break
		}
		shown = append(shown, Example{Story: short, Points: example.Points})
	}
	slices.SortStableFunc(shown, func(a, b Example) int { return cmp.Compare(a.Points, b.Points) })
	return shown
}

// Rubric asks for the complexity, effort and risk of each story, in the role of judge 0, 1 or 2.
func Rubric(settings PromptSettings, stories []story.Story, judge int) Prompt {
	replyTokens := pointsTokens
	for _, s := range stories {
		replyTokens += scoreTokens + tokens(s.Title)
	}
	data := templateData{PromptSettings: settings, Stories: stories, Judge: judge}
	return buildPrompt("rubric", data, replyTokens)
}

// Split asks for the smaller stories that make up a large one.
func Split(settings PromptSettings, s story.Story) Prompt {
	return buildPrompt("split", aboutStory(settings, s), splitTokens)
}

// Metadata asks what an issue says of its context, difficulty, agent and dependencies.
func Metadata(settings PromptSettings, issue story.Story) Prompt {
	return buildPrompt("metadata", aboutStory(settings, issue), metadataTokens)
}

// buildPrompt renders a kind of prompt. It shortens the stories to the room that the rest of
// the prompt and the reply leave in the window.
func buildPrompt(kind string, data templateData, replyTokens int) Prompt {
	const projectTokens = 60
	data.Project = escapeMarks(cut(data.Project, projectTokens))

	// The prompt is first rendered with titles alone, to see how much room is left for the bodies.
	stories := data.Stories
	data.Stories = make([]story.Story, len(stories))
	for i, s := range stories {
		data.Stories[i] = shorten(s, 0)
	}
	system := render(kind+".system", data)
	withoutBodies := render(kind+".user", data)
	room := data.Window - replyTokens - chatTokens - tokens(system) - tokens(withoutBodies)

	for i, budget := range bodyBudgets(stories, room) {
		data.Stories[i] = shorten(stories[i], budget)
	}
	return Prompt{
		System:    system,
		User:      render(kind+".user", data),
		Schema:    []byte(render(kind+".schema", data)),
		MaxTokens: replyTokens,
	}
}

func render(name string, data templateData) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		panic(err) // The templates are embedded, and the tests run each of them.
	}
	return text.String()
}
