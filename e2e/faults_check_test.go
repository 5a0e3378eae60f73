package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"code.gitea.io/sdk/gitea"

	"pointbot/internal/test/testbed"
)

// happening is one entry of an issue's timeline.
type happening struct {
	ID    int64
	Type  string
	Body  string
	User  gitea.User
	Label gitea.Label
}

// records are what the bot kept of a fault run.
type records struct {
	// outcomes and runs are by comment id, and examples by issue id.
	outcomes map[string]string
	runs     map[string]int
	examples map[string]string
	// prompts holds the story of each call to the model.
	prompts []string
}

var commandLine = regexp.MustCompile(`msg=command .* comment=(\d+)`)

func (r *faultRun) records() records {
	kept := records{
		outcomes: pairs[string](r.t, r.tables, `SELECT note, outcome FROM commands`),
		examples: pairs[string](r.t, r.tables, `SELECT id, body FROM examples WHERE body <> ''`),
		runs:     map[string]int{},
	}
	for _, bot := range r.bots {
		for _, match := range commandLine.FindAllStringSubmatch(bot.Log(), -1) {
			kept.runs[match[1]]++
		}
	}
	for _, request := range r.model.Requests() {
		kept.prompts = append(kept.prompts, request.Messages[len(request.Messages)-1].Content)
	}
	return kept
}

// check holds each issue to what its timeline says that people did. It returns
// how many commands had each outcome.
func (r *faultRun) check(lives []life) map[string]int {
	kept := r.records()
	for _, l := range lives {
		timeline := giteaGet[[]happening](
			r.t,
			r.team.Owner,
			fmt.Sprintf("/repos/%s/issues/%d/timeline", r.team.Repo, l.number),
		)
		if faults := slices.Concat(r.wrongCommands(timeline, kept), r.wrongEnd(l, timeline, kept)); len(faults) > 0 {
			r.t.Errorf("issue %d: %s\n%s", l.number, strings.Join(faults, "; "), tell(timeline, kept))
		}
	}
	if len(kept.runs) == 0 || len(kept.examples) == 0 {
		r.t.Errorf("the run logged %d commands and taught %d issues", len(kept.runs), len(kept.examples))
	}
	counts := map[string]int{}
	for id, outcome := range kept.outcomes {
		if strings.HasPrefix(id, "room/") {
			outcome = "room " + outcome
		}
		counts[outcome]++
	}
	return counts
}

func asksForWords(h happening) bool {
	return h.Body == "/estimate help" || h.Body == "/estimate explain"
}

func (r *faultRun) wrongCommands(timeline []happening, kept records) (faults []string) {
	for _, h := range timeline {
		if h.Type != "comment" || h.User.UserName == r.team.Bot.Name || strings.HasPrefix(h.Body, roomChose) {
			continue
		}
		// That a superseded command deserved it shows in the issue's points.
		allowed := []string{"ran", "superseded"}
		switch {
		case h.Body == "/estimate" || asksForWords(h):
			allowed = []string{"ran"}
		case h.User.UserName == r.team.Stranger.Name:
			allowed = []string{"refused"}
		case h.Body == "/estimate accept":
			allowed = append(allowed, "refused") // There may be no estimate yet.
		}
		// A kill may come between a command and its log line.
		if id := fmt.Sprint(h.ID); !slices.Contains(allowed, kept.outcomes[id]) || kept.runs[id] > 1 {
			faults = append(
				faults,
				fmt.Sprintf("command %s ended as %q, %d times", id, kept.outcomes[id], kept.runs[id]),
			)
		}
	}
	return faults
}

func (r *faultRun) wrongEnd(l life, timeline []happening, kept records) (faults []string) {
	comments, unanswered := 0, 0
	for _, h := range timeline {
		switch outcome := kept.outcomes[fmt.Sprint(h.ID)]; {
		case h.Type != "comment" || strings.HasPrefix(h.Body, roomChose):
		case h.User.UserName == r.team.Bot.Name && isReply(h.Body):
			unanswered--
		case h.User.UserName == r.team.Bot.Name:
			comments++
		case asksForWords(h) || outcome != "ran" && (h.User.UserName != r.team.Stranger.Name || l.byStranger):
			unanswered++
		}
	}
	var shown []string
	for _, label := range must(r.team.Owner.Client.GetIssue(r.team.Repo.Owner, r.team.Repo.Name, l.number)).Labels {
		if points, ok := strings.CutPrefix(label.Name, "sp/"); ok {
			shown = append(shown, points)
		}
	}
	if comments != 1 || len(shown) != 1 || unanswered != 0 {
		return []string{
			fmt.Sprintf(
				"it has %d comments by the bot, the points %v, and lacks %d replies",
				comments,
				shown,
				unanswered,
			),
		}
	}
	chosen := r.lastChoice(timeline, kept)
	if chosen == "accept" {
		chosen = shown[0]
	}
	if chosen != "" && chosen != shown[0] {
		faults = append(faults, fmt.Sprintf("it shows %s points, and a person chose %s", shown[0], chosen))
	}
	var example struct{ Points json.Number }
	if body, ok := kept.examples[fmt.Sprintf("%d/%d", r.team.Repo.ID, l.number)]; ok {
		testbed.Check(r.t, json.Unmarshal([]byte(body), &example))
	}
	if string(example.Points) != chosen {
		faults = append(faults, fmt.Sprintf("the bot learned %q, and people chose %q", example.Points, chosen))
	}
	if !slices.ContainsFunc(kept.prompts, func(prompt string) bool { return strings.Contains(prompt, l.story) }) {
		faults = append(faults, "its last text was never estimated")
	}
	return faults
}

// lastChoice returns the points that an editor set last, "accept", or "".
func (r *faultRun) lastChoice(timeline []happening, kept records) (chosen string) {
	for _, h := range timeline {
		if by := h.User.UserName; by != r.team.Owner.Name && by != r.team.Member.Name {
			continue
		}
		argument, commanded := strings.CutPrefix(h.Body, "/estimate ")
		switch {
		case h.Type == "label" && h.Body == "1":
			chosen = strings.TrimPrefix(h.Label.Name, "sp/")
		case strings.HasPrefix(h.Body, roomChose):
			chosen = strings.TrimPrefix(h.Body, roomChose)
		case commanded && !asksForWords(h) && (argument != "accept" || kept.outcomes[fmt.Sprint(h.ID)] != "refused"):
			chosen = argument
		}
	}
	return chosen
}

func tell(timeline []happening, kept records) string {
	var lines []string
	for _, h := range timeline {
		what := fmt.Sprintf("%.20q %s", h.Body, kept.outcomes[fmt.Sprint(h.ID)])
		if h.Type == "label" {
			what = map[bool]string{true: "+", false: "-"}[h.Body == "1"] + h.Label.Name
		}
		lines = append(lines, fmt.Sprint(h.ID, " ", h.User.UserName, " ", what))
	}
	return strings.Join(lines, "\n")
}
