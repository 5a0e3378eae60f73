// Package dropped knows the words with which teams close an issue that they did not do.
package dropped

import "regexp"

// The words may follow a label's scope, as in "Reviewed/Won't Fix".
var words = regexp.MustCompile(`(?i)(?:^|[/:] ?)(?:duplicated?|invalid|won['’]?t[ _-]?(?:fix|do)|not[ _-]planned|not a bug|can(?:no|['’])t reproduce|` +
	`abandoned|cancell?ed|declined|rejected|obsolete|incomplete|works as (?:designed|intended))$`)

// Means reports whether a label or a resolution says that the work was not done.
func Means(name string) bool { return words.MatchString(name) }
