package issuefile

import (
	"slices"

	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/table"
	"pointbot/internal/plumbing/words"
)

// linkColumns are the columns in which a row names other issues.
var linkColumns = []table.Column{table.Parent, table.ParentTitle, table.Epic, table.Children}

// readLinks sets each issue's Parents and Children. It needs the issues' final IDs.
func (f *File) readLinks() {
	if f.isOwnExport() {
		for i := range f.Issues {
			issue := &f.Issues[i]
			issue.Parents = linesOf(issue.row.Get(table.Parent))
			issue.Children = linesOf(issue.row.Get(table.Children))
		}
		return
	}
	isTree := slices.ContainsFunc(f.Issues, func(issue Issue) bool { return issue.row.Depth > 1 })
	if !isTree && !slices.ContainsFunc(linkColumns, f.table.IsFilled) {
		return
	}

	issues := f.fullDirectory()
	above := f.treeParents()
	for i := range f.Issues {
		issue := &f.Issues[i]
		issue.Children = f.childrenOf(issue, issues)
		parent, found := f.parentOf(issue, issues)
		if !found {
			parent, found = above[i]
		}
		cell := issue.row.Get(table.Parent)
		switch {
		case found && parent != i:
			issue.Parents = []string{issues.nameOf(parent, issue.Project)}
			f.recogniseSubTask(issue, f.Issues[parent])
		case !found && !meansNoValue(cell):
			issue.Parents = []string{cell} // The parent is not in the file.
		}
	}
}

// fullDirectory also knows the issues by what only their rows hold.
func (f *File) fullDirectory() *directory {
	d := newDirectory(f.Issues)
	for i, issue := range f.Issues {
		for _, id := range issue.row.All(table.ID) {
			if id != issue.ID {
				d.otherIDs.add(issue.Project, id, i)
			}
		}
		if short := shortURL(issue.URL); short != "" {
			d.otherIDs.add(issue.Project, short, i)
		}
		// The row's title still has any points that were taken out of the issue's.
		d.titles.add(issue.Project, issue.row.Get(table.Title), i)
	}
	return d
}

// parentOf finds the issue in a row's parent column, or else the one in its epic column.
func (f *File) parentOf(issue *Issue, issues *directory) (int, bool) {
	row := issue.row
	if cell := row.Get(table.Parent); !meansNoValue(cell) {
		if index, found := issues.byText(issue.Project, cell); found {
			return index, true
		}
	}
	// If no row has the parent's key, a row with the parent's title is another issue.
	isElsewhere := trackerKey.MatchString(row.Get(table.Parent)) && trackerKey.MatchString(issue.ID)
	if title := row.Get(table.ParentTitle); title != "" && !isElsewhere {
		if index, found := issues.titles.nearest(issue.Project, title); found {
			return index, true
		}
	}
	for _, cell := range row.All(table.Epic) {
		index, found := issues.byText(issue.Project, cell)
		if found && f.mayBeEpic(f.Issues[index], cell) {
			return index, true
		}
	}
	return 0, false
}

// mayBeEpic reports whether an issue can be the one that a cell of the epic column means. GitLab and Shortcut number
// their epics apart from their issues, and export none of them. A number or a title may then match an issue by chance.
func (f *File) mayBeEpic(issue Issue, cell string) bool {
	marksEpics := f.table.Has(table.Type) || f.table.Has(table.Labels)
	isKey := cell == issue.ID && !isNumber(cell)
	return issue.Level == workload.Epic || isKey || !marksEpics
}

func (f *File) childrenOf(issue *Issue, issues *directory) []string {
	var children []string
	for _, reference := range listIn(issue.row.Get(table.Children)) {
		// Only Jira lists sub-tasks by a bare number. Elsewhere, that is how many there are.
		if isNumber(reference) && f.source != table.Jira && !f.table.Mapped(table.Children) {
			continue
		}
		if short := shortURL(reference); short != "" {
			reference = short
		}
		if index, found := issues.byID(issue.Project, reference); found {
			children = append(children, issues.nameOf(index, issue.Project))
		}
	}
	return children
}

// treeParents returns the index of each issue's parent in an export whose titles are indented, as Azure DevOps writes a
// tree. The parent is the nearest issue above that is indented less.
func (f *File) treeParents() map[int]int {
	parents := map[int]int{}
	var ancestors []int
	for i, issue := range f.Issues {
		if issue.row.Depth == 0 {
			continue
		}
		for len(ancestors) > 0 && f.Issues[ancestors[len(ancestors)-1]].row.Depth >= issue.row.Depth {
			ancestors = ancestors[:len(ancestors)-1]
		}
		if len(ancestors) > 0 {
			parents[i] = ancestors[len(ancestors)-1]
		}
		ancestors = append(ancestors, i)
	}
	return parents
}

// recogniseSubTask finds the sub-tasks whose type a Jira site has named itself, such as "Technical task". In Jira, only
// a sub-task can be the child of a story, a task or a bug.
func (f *File) recogniseSubTask(issue *Issue, parent Issue) {
	parentIsOrdinary := words.KindOf(parent.Type) == words.OtherType && parent.Type != "Feature"
	hasOwnType := issue.Type != "" && words.KindOf(issue.Type) == ""
	if f.source == table.Jira && parentIsOrdinary && parent.Level == workload.Story && hasOwnType {
		issue.Level = workload.SubTask
	}
}
