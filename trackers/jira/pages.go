package jira

import (
	"context"
	"maps"
	"net/url"
	"strconv"
)

// pageSize is the page size that the bot asks for. The server may have a lower limit.
const pageSize = "100"

// page is one page of a list that is paged with the startAt parameter.
type page[T any] struct {
	Total int `json:"total"`
	// IsLast replaces Total in some lists, such as a board's sprints.
	IsLast *bool `json:"isLast"`
	// A list of comments has its items in Comments, and any other list in Values.
	Values   []T `json:"values"`
	Comments []T `json:"comments"`
}

// endsList reports whether this is the last page, given how many items have been
// read, including its own. A short page does not show that, because a server may
// send fewer items than were asked for.
func (p page[T]) endsList(itemsRead int) bool {
	if len(p.Values) == 0 && len(p.Comments) == 0 {
		return true
	}
	if p.IsLast != nil {
		return *p.IsLast
	}
	return itemsRead >= p.Total
}

// getAll reads every page of a list, and returns all its items.
func getAll[T any](ctx context.Context, t *Tracker, path string, parameters url.Values) ([]T, error) {
	var all []T
	for {
		query := url.Values{"startAt": {strconv.Itoa(len(all))}, "maxResults": {pageSize}}
		maps.Copy(query, parameters)
		var p page[T]
		if err := t.get(ctx, path, query, &p); err != nil {
			return nil, err
		}
		all = append(all, p.Values...)
		all = append(all, p.Comments...)
		if p.endsList(len(all)) {
			return all, nil
		}
	}
}
