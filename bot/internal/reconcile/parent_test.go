package reconcile

import (
	"testing"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

// visitFor is the part of a visit that reads the issue and its children, and decides about the comment.
func (b *board) visitFor(reason Reason) {
	b.state, b.reading = b.state.Observe(b.issue, b.setting, reason)
	b.state = b.state.ObserveFamily(b.family).FollowChildren(b.reading)
	var present CommentDates
	if b.state.NeedsForecast(b.reading) {
		present = b.dates
		b.forecasts++
	}
	b.state = b.state.FollowDates(present, b.reading)
}

func (b *board) countChildren() { b.visitFor(Reason{}) }

func (b *board) addChild() {
	b.family.IsParent = true
	b.family.Progress.Issues++
	b.family.Counted = []string{"child"}
}

// touchesChild changes a child in a way that leaves the figures as they are.
func touchesChild(b *board) { b.visitFor(Reason{ChildChanged: true}) }

// findsChild has the bot find a child that has not changed on the tracker.
func findsChild(b *board) {
	b.addChild()
	b.countChildren()
}

func gainsChild(b *board) {
	b.addChild()
	touchesChild(b)
}

func losesChildren(b *board) {
	b.family = Family{}
	touchesChild(b)
}

// losesAllRecords loses the database, and has the issue visited before its children are.
func losesAllRecords(b *board) {
	isOld(b)
	b.state = State{}
	b.family = Family{}
	b.countChildren()
}

func isUpdated(b *board) {
	b.issue.Updated = b.tick()
	b.countChildren()
}

func isOld(b *board)      { b.setting.Arrived = b.tick() }
func isUpgraded(b *board) { b.setting.Upgraded = b.tick() }
func isClosed(b *board)   { b.issue.Closed = true }

func isAssigned(b *board) {
	b.issue.Updated = b.tick()
	b.state = b.state.Assign(b.reading)
	b.countChildren()
}

func asksAboutParent(b *board) {
	b.say("/estimate")
	b.countChildren()
	decides(b)
}

// showsProgress is a whole visit to an issue that has just gained a child.
func showsProgress(b *board) {
	gainsChild(b)
	b.writeMarks()
	b.postComment()
	b.state = b.state.CommentWritten("7")
}

func childIsForbidden(b *board) {
	b.state = b.state.clone()
	b.state.quotes["child"] = QuoteForbidden
	b.family = Family{IsParent: true}
	b.countChildren()
}

func TestWhatIsWrittenOnAParent(t *testing.T) {
	const guess = "-points=3 -confidence=low"
	withField := hasFields(trackers.PointsField)
	undoes := func(b *board) { b.state = b.state.Undo() }
	for _, c := range []struct {
		name    string
		story   func(*board)
		comment bool
		marks   string
	}{
		{"a new parent", gainsChild, true, ""},
		{"it loses its guess", then(guesses, gainsChild), true, guess},
		{"a person's points stay", then(guesses, personSets("8"), gainsChild), true, "-confidence=low"},
		{"accepted points stay", then(guesses, says("/estimate accept"), gainsChild), true, "-confidence=low"},
		{"a field is emptied", then(withField, guesses, gainsChild), true, "-field=3; " + guess},
		{"but not once work has started", then(withField, guesses, workStarts, gainsChild), true, "-points=3"},
		{
			"unless someone asks",
			then(withField, guesses, workStarts, showsProgress, asksAboutParent),
			true,
			"-field=3; -confidence=low",
		},
		{"it follows a child that is only found", then(showsProgress, findsChild), true, ""},
		{"the same figures", then(showsProgress, touchesChild, isUpdated, asksAboutParent), false, ""},
		{"it loses its children", then(showsProgress, losesChildren), true, ""},
		{"a removed comment", then(showsProgress, deletesComment, gainsChild), false, ""},
		{"a removed comment is asked for", then(showsProgress, deletesComment, asksAboutParent), true, ""},

		{"an old issue", then(isOld, gainsChild, isUpdated), false, ""},
		{"an old issue is assigned", then(isOld, gainsChild, isAssigned), true, ""},
		{"an old issue is asked about", then(isOld, gainsChild, asksAboutParent), true, ""},
		{"an old issue that was estimated", then(guesses, isOld, gainsChild), true, guess},
		{"a closed issue", then(isClosed, gainsChild), false, ""},
		{"a closed issue with a guess", then(guesses, isClosed, gainsChild), true, guess},
		{"a closed issue with the comment", then(showsProgress, isClosed, gainsChild), true, ""},
		{"an undo", then(showsProgress, undoes, gainsChild, isUpdated), false, ""},

		{"an upgrade", then(guesses, isUpdated, isUpgraded, findsChild, findsChild), false, ""},
		{"a child changes after it", then(guesses, isUpgraded, findsChild, touchesChild), true, guess},
		{"the parent changes after it", then(guesses, isUpgraded, findsChild, isUpdated), true, guess},
		{"a lost database", then(showsProgress, showsProgress, losesAllRecords, findsChild), false, ""},

		{"suggest", then(guesses, inMode(policy.Suggest), gainsChild), true, ""},
		{"shadow", then(guesses, inMode(policy.Shadow), gainsChild, asksAboutParent), false, ""},
		{"on request", then(guesses, inMode(policy.OnRequest), gainsChild), false, ""},
		{"on request, asked", then(guesses, inMode(policy.OnRequest), gainsChild, asksAboutParent), true, guess},
		{"on request, a child is hidden", then(showsProgress, inMode(policy.OnRequest), childIsForbidden), true, ""},
		{
			"a change of mode",
			then(inMode(policy.Shadow), gainsChild, isUpdated, inMode(policy.Write), (*board).countChildren),
			false,
			"",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBoard()
			c.story(b)
			if got := b.state.CommentIsDue(b.reading); got != c.comment {
				t.Errorf("the comment is due: %v", got)
			}
			if got := inWords(b.state.PlanMarks(b.reading, nil)); got != c.marks {
				t.Errorf("the marks are %q, want %q", got, c.marks)
			}
			if _, decision := b.state.Decide(b.reading, b.now); b.family.IsParent && decision.CallsEstimator {
				t.Error("the parent is estimated")
			}
		})
	}
}

func TestWhoseChildrenCountWithoutRights(t *testing.T) {
	added := func(label string, opening bool) trackers.Change {
		return trackers.Change{Mark: trackers.Mark{Label: label}, Added: true, Opening: opening}
	}
	labelled := func(changes ...trackers.Change) trackers.Issue {
		issue := trackers.Issue{Unsized: true, OtherChanges: changes}
		for _, change := range changes {
			issue.Labels = append(issue.Labels, change.Mark.Label)
		}
		return issue
	}
	for _, c := range []struct {
		name  string
		issue trackers.Issue
		want  bool
	}{
		{"a story", trackers.Issue{}, false},
		{"a sub-task", trackers.Issue{Unsized: true, SubTask: true}, false},
		{"an epic by its type", labelled(added("bug", true)), true},
		{"a label from a template", labelled(added("Kind/Epic", true)), false},
		{"a label that was added later", labelled(added("epic", false)), true},
		{"a template's label that was added again", labelled(added("epic", true), added("epic", false)), true},
		{"a label with no history", trackers.Issue{Unsized: true, Labels: []string{"epic"}}, true},
	} {
		if ChildrenNeedEditor(c.issue) {
			t.Errorf("%s: rights are needed although it lists no child", c.name)
		}
		c.issue.ChildIDs = []string{"2"}
		reading := Reading{Issue: c.issue}
		if got := len(reading.WithAuthorsRights(false).Issue.ChildIDs) > 0; got != c.want {
			t.Errorf("%s: its children count: %v", c.name, got)
		}
		if len(reading.WithAuthorsRights(true).Issue.ChildIDs) == 0 {
			t.Errorf("%s: an editor's children do not count", c.name)
		}
	}
}
