package stored

import (
	"time"

	"pointbot/estimator/points"
)

// Room is the column rooms.body. It holds a room.Room.
type Room struct {
	Title   string     `json:"title"`
	Current int        `json:"current"`
	Items   []RoomItem `json:"items"`
}

// RoomItem is one issue of a room.
type RoomItem struct {
	IssueID  string       `json:"issue"`
	Key      string       `json:"key"`
	Seen     points.Given `json:"seen,omitempty"`
	Round    int          `json:"round,omitempty"`
	Votes    []RoomVote   `json:"votes,omitempty"`
	Revealed bool         `json:"revealed,omitempty"`
	Blind    points.Given `json:"blind,omitempty"`
	Skipped  bool         `json:"skipped,omitempty"`
	Result   *RoomResult  `json:"result,omitempty"`
}

// RoomVote is one person's card.
type RoomVote struct {
	Voter  string       `json:"voter"`
	Name   string       `json:"name"`
	Points points.Given `json:"points,omitempty"`
}

// RoomResult is the points that a lead chose.
type RoomResult struct {
	Points points.Given `json:"points"`
	By     string       `json:"by"`
	At     time.Time    `json:"at"`
	After  time.Time    `json:"after,omitzero"`
	Queued bool         `json:"handed,omitempty"`
}
