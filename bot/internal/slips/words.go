package slips

import (
	"fmt"
	"slices"
	"strings"

	"pointbot/bot/internal/short"
	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// Message holds all that one message is made from.
type Message struct {
	News  News
	Group *workload.Group
	// Owner is the name of the project or the team.
	Owner     string
	Told, Now forecast.Outlook
	// Move is that of the 85% date, from Told to Now.
	Move forecast.Move
	// HasHeldRestricted is that of the group's Watch.
	HasHeldRestricted bool
}

// Lines returns the message as plain text: what happened, the dates, and the cause.
func (m Message) Lines() []string {
	headline := fmt.Sprintf("The %s %s %s.", m.Group.Kind, m.name(), m.event())
	if m.News.Risk == DoneInTime {
		return []string{headline, fmt.Sprintf("It was due on %s.", m.Now.Day(m.Now.Due))}
	}
	lines := []string{
		headline,
		forecast.Sentences(m.Now.Dates(), m.dueText()),
		forecast.Sentences(m.dueChange(), m.dateChange()),
	}
	return slices.DeleteFunc(lines, isEmpty)
}

// name names the group and its owner. A key such as "acme/shop#12" or "SHOP-12" names its project already.
func (m Message) name() string {
	key := m.Group.Key
	name := strings.TrimSpace(key + " “" + short.Text(m.Group.Name, short.TitleLength) + "”")
	if strings.HasPrefix(key, m.Owner+"#") || strings.HasPrefix(key, m.Owner+"-") {
		return name
	}
	return name + " of " + m.Owner
}

// event names the news that matters most.
func (m Message) event() string {
	switch {
	case m.News.Risk == DoneInTime:
		return "is done in time"
	case m.News.Risk == Recovered:
		return "is back on track"
	case m.News.Risk == FellAtRisk && m.Now.Risk() == forecast.Late:
		return "is late"
	case m.News.Risk == FellAtRisk:
		return "is at risk"
	case m.News.Date == Earlier:
		return "has moved earlier"
	case m.News.Date == Regained:
		return "has a date again"
	default:
		return "has slipped"
	}
}

func (m Message) dueText() string {
	if m.Now.DueText() == "" && !m.Now.Due.IsZero() {
		return fmt.Sprintf("It is due on %s.", m.Now.Day(m.Now.Due))
	}
	return m.Now.DueText()
}

func (m Message) dueChange() string {
	switch {
	case m.Now.Due.Equal(m.Told.Due.Time):
		return ""
	case m.Told.Due.IsZero():
		return "The due date is new."
	case m.Now.Due.IsZero():
		return "The due date was removed."
	default:
		return fmt.Sprintf("The due date was moved from %s.", m.Now.Day(m.Told.Due))
	}
}

// dateChange gives the cause of a move. Where the date is the same or has gone, it says what it can of the work.
func (m Message) dateChange() string {
	was := ""
	if m.News.Date == Lost {
		was = fmt.Sprintf("The 85%% date was %s.", m.Now.Day(m.Told.Finish.P85))
	}
	// Amounts in points and in issues cannot be compared.
	if m.Told.Unit != m.Now.Unit {
		return forecast.Sentences(was, fmt.Sprintf("The work is now counted in %s.", m.Now.Unit))
	}
	if m.Move.Days == 0 {
		return forecast.Sentences(was, m.sizeChange())
	}
	// The forecaster cannot know that an epic once had a restricted child, so its causes may give that one's size.
	if m.HasHeldRestricted && !m.Group.HoldsRestricted() {
		m.Move.Causes = nil
		return forecast.Sentences("The 85% date is "+m.Move.Text(), m.sizeChange())
	}
	return "The 85% date is " + m.Move.Text()
}

func (m Message) hidesAmounts() bool { return m.HasHeldRestricted || m.Group.HoldsRestricted() }

func (m Message) sizeChange() string {
	told := points.Given(m.Told.Total).Rounded()
	now := points.Given(m.Now.Total).Rounded()
	switch {
	case m.hidesAmounts() && now > told:
		return "Work was added."
	case m.hidesAmounts() && now < told:
		return "Work was taken out."
	case m.hidesAmounts():
		return ""
	case now == told:
		left := m.Now.Unit.Amount(points.Given(m.Now.Remaining).Rounded())
		return fmt.Sprintf("It has %s left.", left)
	default:
		return fmt.Sprintf("Its total went from %v to %s.", told, m.Now.Unit.Amount(now))
	}
}

func isEmpty(text string) bool { return text == "" }
