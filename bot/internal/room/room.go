// Package room holds the rules of a refinement room: hidden votes, the reveal,
// and the result. It does no I/O.
package room

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"pointbot/estimator/points"
)

// The limits of a room.
const (
	MaxItems  = 100
	MaxVoters = 100
)

var (
	// ErrStale says that the room has moved on since the page that asks was made.
	ErrStale = errors.New("the round was over")
	// ErrFull says that a round has MaxVoters.
	ErrFull = errors.New("the room is full")
)

// Room is a list of issues to size together. It is stored as JSON, and holds no issue's text.
type Room struct {
	Title string `json:"title"`
	// Current is the item that the lead is at.
	Current int    `json:"current"`
	Items   []Item `json:"items"`
}

// Item is one issue of a room.
type Item struct {
	IssueID string `json:"issue"`
	Key     string `json:"key"`
	// Seen is the team's points as the room last knew them.
	Seen points.Given `json:"seen,omitempty"`
	// Round counts the times that the votes were started again.
	Round    int    `json:"round,omitempty"`
	Votes    []Vote `json:"votes,omitempty"`
	Revealed bool   `json:"revealed,omitempty"`
	// Blind is the middle of the votes that were cast before the bot's number was shown anywhere.
	Blind   points.Given `json:"blind,omitempty"`
	Skipped bool         `json:"skipped,omitempty"`
	Result  *Result      `json:"result,omitempty"`
}

// Vote is one person's card. Its Points are 0 for "?".
type Vote struct {
	Voter  string       `json:"voter"`
	Name   string       `json:"name"`
	Points points.Given `json:"points,omitempty"`
}

// Result is the points that a lead wrote.
type Result struct {
	Points points.Given `json:"points"`
	By     string       `json:"by"`
	At     time.Time    `json:"at"`
	// Handed says that the bot has the command for it.
	Handed bool `json:"handed,omitempty"`
}

// Turn names the round of an item that a page showed.
type Turn struct{ Item, Round int }

// At returns the item of a turn, or ErrStale.
func (r *Room) At(turn Turn) (*Item, error) {
	if turn.Item < 0 || turn.Item >= len(r.Items) || r.Items[turn.Item].Round != turn.Round {
		return nil, ErrStale
	}
	return &r.Items[turn.Item], nil
}

// Vote casts or changes a vote, until the reveal.
func (r *Room) Vote(turn Turn, vote Vote) error {
	item, err := r.At(turn)
	if err != nil || item.Revealed {
		return ErrStale
	}
	switch i := slices.IndexFunc(item.Votes, func(other Vote) bool { return other.Voter == vote.Voter }); {
	case i >= 0:
		item.Votes[i] = vote
	case len(item.Votes) == MaxVoters:
		return ErrFull
	default:
		item.Votes = append(item.Votes, vote)
	}
	return nil
}

// Reveal ends a round. unseen says that the bot's number has been shown nowhere so far.
func (r *Room) Reveal(turn Turn, unseen bool) error {
	item, err := r.At(turn)
	if err != nil || item.Revealed {
		return err
	}
	if item.Revealed, r.Current = true, turn.Item; unseen && item.Round == 0 {
		item.Blind = item.Middle()
	}
	return nil
}

// Again starts a new round after a reveal. A result that has not reached the bot yet holds it up.
func (r *Room) Again(turn Turn) error {
	item, err := r.At(turn)
	if err != nil || !item.Revealed || item.Result != nil && !item.Result.Handed {
		return ErrStale
	}
	item.Round, item.Votes, item.Revealed, item.Skipped, item.Result, r.Current = item.Round+1, nil, false, false, nil, turn.Item
	return nil
}

// Skip leaves an item without a result.
func (r *Room) Skip(turn Turn) error {
	item, err := r.At(turn)
	if err == nil {
		item.Skipped = item.Result == nil
		r.moveOn(turn.Item)
	}
	return err
}

// Show has everyone look at an item.
func (r *Room) Show(turn Turn) error {
	_, err := r.At(turn)
	if err == nil {
		r.Current = turn.Item
	}
	return err
}

// Write gives a revealed round its result, once.
func (r *Room) Write(turn Turn, result Result) error {
	item, err := r.At(turn)
	if err != nil || !item.Revealed || item.Result != nil {
		return ErrStale
	}
	item.Result, item.Seen, item.Skipped = &result, result.Points, false
	r.moveOn(turn.Item)
	return nil
}

func (r *Room) moveOn(from int) {
	r.Current = from
	for step := range r.Items {
		if next := (from + 1 + step) % len(r.Items); r.Items[next].Result == nil && !r.Items[next].Skipped {
			r.Current = next
			return
		}
	}
}

// Total sums the results.
func (r *Room) Total() (total points.Given) {
	for _, item := range r.Items {
		if item.Result != nil {
			total = (total + item.Result.Points).Rounded()
		}
	}
	return total
}

// Numbers returns the votes other than "?", from low to high.
func (i Item) Numbers() []Vote {
	numbers := slices.DeleteFunc(slices.Clone(i.Votes), func(vote Vote) bool { return vote.Points == 0 })
	slices.SortStableFunc(numbers, func(a, b Vote) int { return cmp.Compare(a.Points, b.Points) })
	return numbers
}

// Middle returns the median vote, the higher of two, or 0.
func (i Item) Middle() points.Given {
	if numbers := i.Numbers(); len(numbers) > 0 {
		return numbers[len(numbers)/2].Points
	}
	return 0
}
