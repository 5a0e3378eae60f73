package forecast

import "gonum.org/v1/gonum/floats"

// Record shows how reliable the 85% date has been for a team. A date that is still in the future is left out even if
// its work is done, because counting it would favour the dates that held.
type Record struct {
	// Dates is the number of past forecasts that were checked.
	Dates int `json:"dates"`
	// Held is the number of those in which the work was done by the 85% date.
	Held int `json:"held"`
}

func (r *Record) add(hasHeld bool) {
	r.Dates++
	if hasHeld {
		r.Held++
	}
}

// recordOfAmount repeats the forecast for a number of weeks of any work, as it would have been made every fourth week
// in the past.
func recordOfAmount(h history, weeks float64) Record {
	const (
		maxDates  = 20
		stepWeeks = 4
	)
	var record Record
	for weeksAgo := stepWeeks; weeksAgo <= h.weeks() && record.Dates < maxDates; weeksAgo += stepWeeks {
		known := h.earlier(h.week * weeksAgo)
		pace := newPace(known)
		if !pace.isKnown {
			continue
		}
		days := wholeDays(pace.timeFor(size{mean: weeks}).quantile(Sure), h.week)
		after := h.days[len(known.days):]
		if days <= len(after) {
			record.add(floats.Sum(after[:days]) >= pace.perWeek*weeks)
		}
	}
	return record
}

// recordOfGroups repeats the forecast for each precedent, knowing only what was known on its day. It leaves out those of
// one group.
func recordOfGroups(precedents []precedent, today int, exceptID string) Record {
	var record Record
	for _, p := range precedents {
		if p.groupID == exceptID || p.situation.isEndless() {
			continue
		}
		then := p.situation
		then.experience = experienceOf(precedents, p.day, p.groupID)
		days := wholeDays(then.asUsual(p.pace).quantile(Sure), p.pace.history.week)
		if p.day+days <= today {
			record.add(p.end != nil && p.daysTaken() <= float64(days))
		}
	}
	return record
}
