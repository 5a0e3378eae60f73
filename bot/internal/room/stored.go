package room

import "pointbot/bot/internal/stored"

// Stored returns the room in the database's format.
func (r *Room) Stored() stored.Room {
	to := stored.Room{Title: r.Title, Current: r.Current}
	for _, item := range r.Items {
		to.Items = append(to.Items, storedItem(item))
	}
	return to
}

// Load is the reverse of Room.Stored.
func Load(from stored.Room) Room {
	to := Room{Title: from.Title, Current: from.Current}
	for _, item := range from.Items {
		to.Items = append(to.Items, loadItem(item))
	}
	return to
}

func storedItem(from Item) stored.RoomItem {
	to := stored.RoomItem{
		IssueID:  from.IssueID,
		Key:      from.Key,
		Seen:     from.Seen,
		Round:    from.Round,
		Revealed: from.Revealed,
		Blind:    from.Blind,
		Skipped:  from.Skipped,
	}
	for _, vote := range from.Votes {
		to.Votes = append(to.Votes, stored.RoomVote(vote))
	}
	if from.Result != nil {
		to.Result = new(stored.RoomResult(*from.Result))
	}
	return to
}

func loadItem(from stored.RoomItem) Item {
	to := Item{
		IssueID:  from.IssueID,
		Key:      from.Key,
		Seen:     from.Seen,
		Round:    from.Round,
		Revealed: from.Revealed,
		Blind:    from.Blind,
		Skipped:  from.Skipped,
	}
	for _, vote := range from.Votes {
		to.Votes = append(to.Votes, Vote(vote))
	}
	if from.Result != nil {
		to.Result = new(Result(*from.Result))
	}
	return to
}
