// Package dropped recognises the labels and resolutions that teams use when they
// close an issue without doing it, such as "duplicate" or "Won't Fix".
package dropped

import (
	"regexp"
	"strings"
)

// reasons holds a regular expression for each common reason to drop an issue.
var reasons = []string{
	`duplicated?`,
	`invalid`,
	`won['’]?t[ _-]?(?:fix|do)`,
	`not[ _-]planned`,
	`not a bug`,
	`can(?:no|['’])t reproduce`,
	`abandoned`,
	`cancell?ed`,
	`declined`,
	`rejected`,
	`obsolete`,
	`incomplete`,
	`works as (?:designed|intended)`,
}

// droppedName matches a reason in any letter case. The reason is either the whole
// name or follows a label's scope, as in "Reviewed/Won't Fix" or "status: cancelled".
var droppedName = regexp.MustCompile(`(?i)(?:^|[/:] ?)(?:` + strings.Join(reasons, "|") + `)$`)

// Means reports whether the name of a label or resolution says that the work was not done.
func Means(name string) bool { return droppedName.MatchString(name) }
