package stored

import (
	"time"

	"pointbot/estimator/points"
)

// Parent is the part of a State that is about the issue's children.
type Parent struct {
	Is      bool          `json:"is,omitempty"`
	Shown   *Progress     `json:"shown,omitempty"`
	Dates   *CommentDates `json:"outlook,omitempty"`
	Follows bool          `json:"follows,omitempty"`
	Updated time.Time     `json:"updated,omitzero"`
	Undone  bool          `json:"undone,omitempty"`
}

// Progress is what a parent's comment says of its children. It is part of a State and of a Marker.
type Progress struct {
	Issues     int          `json:"issues"`
	Points     points.Given `json:"points,omitempty"`
	DonePoints points.Given `json:"done_points,omitempty"`
	Unsized    int          `json:"unsized,omitempty"`
	DoneIssues int          `json:"done_issues,omitempty"`
	GuessStays bool         `json:"guess_stays,omitempty"`
}

// CommentDates is what a parent's comment says about when its children will be done. It is part of a State and of a
// Marker.
type CommentDates struct {
	At                  time.Time `json:"at,omitzero"`
	Likely              time.Time `json:"likely,omitzero"`
	Sure                time.Time `json:"sure,omitzero"`
	IsEndless           bool      `json:"endless,omitempty"`
	DatesAppearedOrWent bool      `json:"switched,omitempty"`
}

// Search holds the listed children that the bot has looked for, and of which nothing is stored.
type Search struct {
	Sought []string  `json:"sought,omitempty"`
	Until  time.Time `json:"until,omitzero"`
}
