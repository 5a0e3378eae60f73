package records

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/workload"
)

// team is the projects whose records are read together. It serves one read.
type team struct {
	// keys are sorted, and name each project once.
	keys     []store.Key
	isMember map[store.Key]bool
	// histories is the set of the members' histories. Projects that share one are teammates.
	histories map[string]bool
	// words holds the members' words for dropped work, and those of other projects once they have been looked up.
	words     map[store.Key]workload.DroppedWords
	directory *projects.Directory
	// zone is the time zone in which the team's days are counted.
	zone *time.Location
}

func newTeam(members []projects.Project, directory *projects.Directory) team {
	t := team{
		isMember:  make(map[store.Key]bool, len(members)),
		histories: map[string]bool{},
		words:     make(map[store.Key]workload.DroppedWords, len(members)),
		directory: directory,
		zone:      projects.ZoneOf(members),
	}
	for _, member := range members {
		t.isMember[member.Key()] = true
		t.histories[member.History] = true
		t.words[member.Key()] = member.Dropped
	}
	t.keys = slices.SortedFunc(maps.Keys(t.isMember), func(a, b store.Key) int {
		return cmp.Or(cmp.Compare(a.Tracker, b.Tracker), cmp.Compare(a.ID, b.ID))
	})
	return t
}

func (t team) has(project store.Key) bool { return t.isMember[project] }

// wordsOf returns any project's words for dropped work. They stay the same during the read, even if the project is
// renamed meanwhile and so gets other settings.
func (t team) wordsOf(project store.Key) workload.DroppedWords {
	words, isKnown := t.words[project]
	if !isKnown {
		words = t.directory.Get(project).Dropped
		t.words[project] = words
	}
	return words
}

// otherTeams returns those of the relatives' projects that share a history with no member, or nil if there are none.
func (t team) otherTeams(relatives heldRelatives) map[string]bool {
	if len(relatives.issues) == 0 {
		return nil
	}
	others := map[string]bool{}
	for project := range relatives.words {
		if !t.histories[t.directory.Get(project).History] {
			others[project.String()] = true
		}
	}
	return others
}
