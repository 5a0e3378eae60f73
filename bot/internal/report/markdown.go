package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"pointbot/estimator/eval"
	"pointbot/internal/plumbing/table"
)

// shownPeriods is how many rows stand for the dashboard's chart.
const shownPeriods = 8

// WriteMarkdown writes a section for each project.
func (r Report) WriteMarkdown(w io.Writer) error {
	var d document
	if len(r.Projects) == 0 {
		d.say("No project yet. One appears with its first webhook, or after `pointbot import PROJECT`.")
	}
	if r.Team != nil {
		d.say("# Team %s", table.Plain(r.Team.Name))
		d.accuracy(r.Team.Accuracy)
		d = append(d, r.Team.Forecast.Markdown())
	}
	for _, p := range r.Projects {
		d.say("# %s", table.Plain(p.Name))
		d.accuracy(p.Accuracy)
		d.standings(p.Standings)
		d.attention(p.Attention)
		d.plan(p)
		d.milestones(p.Milestones)
		d.running(p)
	}
	_, err := io.WriteString(w, strings.Join(d, "\n"))
	return err
}

// document is a list of Markdown blocks.
type document []string

func (d *document) say(format string, args ...any) {
	*d = append(*d, fmt.Sprintf(format+"\n", args...))
}

// table leaves out a table that has only its header.
func (d *document) table(rows [][]string) {
	if len(rows) > 1 {
		*d = append(*d, table.Markdown(rows))
	}
}

func (d *document) accuracy(a Accuracy) {
	d.say("**Verdict: %s.** %s", a.Verdict, a.Finding())
	d.say("%s", strings.TrimSpace(a.Advice()+" "+table.Plain(a.Worth())))
	d.say("%s", a.Evidence())
	if a.Verdict != eval.NotEnough {
		d.say("The bot's error minus the median's: %s. Within one step of the team: %s.", a.Gap(), Percent(a.WithinOneStep))
	}
	rows := [][]string{{"Error up to", "Issues", "Bot", "Median"}}
	stride := max(1, (len(a.OverTime)+shownPeriods-1)/shownPeriods)
	for i, period := range a.OverTime {
		until := period.Until.Format(time.DateOnly)
		if period.Until.IsZero() {
			until = "no date"
		}
		if (len(a.OverTime)-1-i)%stride == 0 {
			rows = append(rows, []string{until, strconv.Itoa(period.Issues), fmt.Sprintf("%.2f", period.MAE), fmt.Sprintf("%.2f", period.MedianMAE)})
		}
	}
	d.table(rows)
	rows = [][]string{{"Confidence", "Issues", "Within one step"}}
	for _, level := range a.Levels() {
		if level.Issues > 0 {
			rows = append(rows, []string{string(level.Confidence), strconv.Itoa(level.Issues), level.Rate()})
		}
	}
	d.table(rows)
}

func (d *document) standings(standings []Standing) {
	d.say("## What the team did with the estimates")
	rows := [][]string{{"Standing", "Issues", "Off by"}}
	for _, standing := range standings {
		rows = append(rows, []string{string(standing.Name), strconv.Itoa(standing.Issues), standing.OffBy()})
	}
	d.table(rows)
}

func (d *document) attention(a Attention) {
	if len(a.Issues)+len(a.Pairs) == 0 {
		return
	}
	d.say("## Needs a person")
	var list []string
	for _, issue := range a.Issues {
		list = append(list, fmt.Sprintf("- %s: %s", issue.markdown(), issue.because()))
	}
	if more := a.Total - len(a.Issues); more > 0 {
		list = append(list, fmt.Sprintf("- and %d more", more))
	}
	for _, pair := range a.Pairs {
		list = append(list, fmt.Sprintf("- %s and %s: alike, but far apart", pair[0].markdown(), pair[1].markdown()))
	}
	d.say("%s", strings.Join(list, "\n"))
}

func (i Issue) markdown() string {
	return fmt.Sprintf("%s %s (%s: %s)", table.Plain(i.Key), table.Plain(i.Title), i.Whose(), i.Size())
}

func (i Issue) because() string {
	words := make([]string, len(i.Reasons))
	for n, reason := range i.Reasons {
		words[n] = string(reason)
	}
	return strings.Join(words, ", ")
}

func (d *document) plan(p Project) {
	d.say("## %s", strings.TrimSuffix("Forecast for "+table.Plain(p.Forecast.Milestone), " for "))
	*d = append(*d, p.Forecast.Markdown())
	if len(p.Sizes.Typical) == 0 {
		return
	}
	d.say("## What a size takes")
	rows := [][]string{{"Points", "Issues", map[bool]string{true: "Typical time tracked", false: "Typical time until closed"}[p.Sizes.Tracked]}}
	for _, size := range p.Sizes.Typical {
		rows = append(rows, []string{size.Points.String(), strconv.Itoa(size.Issues), p.Sizes.Time(size.Hours)})
	}
	d.table(rows)
	rows = [][]string{{"Furthest from its size", "Points", "Took", "Typical"}}
	for _, issue := range p.Sizes.Furthest {
		rows = append(rows, []string{issue.Key + " " + issue.Title, issue.Points.String(), p.Sizes.Time(issue.Hours), p.Sizes.Time(issue.Typical)})
	}
	d.table(rows)
}

func (d *document) milestones(milestones []Milestone) {
	if len(milestones) == 0 {
		return
	}
	d.say("## Points per milestone")
	rows := [][]string{{"Milestone", "Issues", "Open", "Unsized", "Team's points", "Bot's points", "Done", "Left", "Total", "80% range"}}
	for _, m := range milestones {
		rows = append(rows, []string{
			m.Name, strconv.Itoa(m.Issues), strconv.Itoa(m.Open), strconv.Itoa(m.Unsized), m.Team.String(), m.Bot.String(),
			m.Done.String(), m.Remaining.String(), m.Total.String(), m.Span(),
		})
	}
	d.table(rows)
}

func (d *document) running(p Project) {
	d.say("## Running")
	list := []string{
		fmt.Sprintf("- Mode: %s", p.Mode),
		fmt.Sprintf("- So far: %s, %s gCO2 (%s)", count(p.Estimates, "estimate"), p.Emissions(), p.GramsMethod),
		fmt.Sprintf("- Queue: %d %s", p.Queue.Issues, p.Queue.Age()),
	}
	for _, notice := range p.Notices {
		list = append(list, "- "+table.Plain(notice))
	}
	for _, failure := range p.Failures {
		list = append(list, fmt.Sprintf("- Failed: %s: %s", table.Plain(failure.Struck()), table.Plain(failure.Cause)))
	}
	d.say("%s", strings.Join(list, "\n"))
}
