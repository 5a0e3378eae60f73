package report

// This file writes the Markdown about the open milestones and epics.

import (
	"fmt"
	"strings"

	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/plumbing/plural"
	"pointbot/internal/plumbing/table"
)

// addRisks lists what is late or at risk. It adds nothing if no milestone or epic is open.
func (d *document) addRisks(plan Plan) {
	if plan.Counts.Open == 0 {
		return
	}
	d.addText("## Late or at risk")
	var items []string
	for _, row := range plan.Risks {
		items = append(items, table.Plain(row.riskText()))
	}
	if len(items) > 0 {
		d.addList(items)
	}
	remarks := forecast.Sentences(plan.NoRiskText(), plan.LongOverdueText())
	if remarks != "" {
		d.addText(remarks)
	}
}

// riskText says what is wrong, when the work will be done, and why that has moved. It does not start with the name,
// which could then read as a heading or as a list.
func (r Row) riskText() string {
	what := fmt.Sprintf("The %s %s is %s.", r.Kind, r.Title(), r.Risk)
	return forecast.Sentences(what, r.outlook.DueText(), r.Dates(), r.TrendWithCauses())
}

// addTimings adds a table of the open milestones' dates, and one of the open epics'.
func (d *document) addTimings(plan Plan) {
	timingHeader := []string{"Done", "Left", "Due", "Chance", "Likely by", "85% sure by", "Trend"}
	milestones := [][]string{append([]string{"Milestone"}, timingHeader...)}
	for _, m := range plan.Milestones {
		if m.IsOpen() {
			milestones = append(milestones, timingCells(m.Name, m.Timing))
		}
	}
	epics := [][]string{append([]string{"Epic"}, timingHeader...)}
	for _, epic := range plan.Epics {
		epics = append(epics, timingCells(epic.Title(), epic.Timing))
	}
	if len(milestones) > 1 || len(epics) > 1 {
		d.addText("## Open milestones and epics")
	}
	d.addTable(milestones)
	d.addTable(epics)
	if plan.Counts.Restricted > 0 {
		d.addText("Left out: " + plural.Count(plan.Counts.Restricted, "restricted epic") + ".")
	}
}

func timingCells(name string, timing Timing) []string {
	likely := timing.Finish.P50.String()
	if timing.IsEndless {
		likely = "grows too fast"
	}
	chance := timing.Chance()
	if timing.Risk == Late || timing.Risk == LongOverdue {
		chance = string(timing.Risk)
	}
	return []string{
		name,
		points.Given(timing.outlook.Done).String(),
		points.Given(timing.outlook.Remaining).String(),
		timing.Due.String(),
		chance,
		likely,
		timing.Finish.P85.String(),
		strings.TrimSuffix(timing.TrendText(), "."),
	}
}
