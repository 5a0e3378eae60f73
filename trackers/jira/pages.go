package jira

import (
	"context"
	"maps"
	"net/url"
	"strconv"
)

// page is one part of a list that is paged by position. Comments are the one
// list whose items are not called values.
type page[T any] struct {
	Total int `json:"total"`
	// IsLast stands in for Total in some lists, such as a board's sprints.
	IsLast   *bool `json:"isLast"`
	Values   []T   `json:"values"`
	Comments []T   `json:"comments"`
}

// collect reads a whole list. A server may send fewer items than asked for, so
// only the reply says where the list ends.
func collect[T any](ctx context.Context, t *Tracker, path string, extra url.Values) ([]T, error) {
	var all []T
	for {
		query := url.Values{"startAt": {strconv.Itoa(len(all))}, "maxResults": {pageSize}}
		maps.Copy(query, extra)
		var p page[T]
		if err := t.get(ctx, path, query, &p); err != nil {
			return nil, err
		}
		all = append(append(all, p.Values...), p.Comments...)
		last := len(all) >= p.Total
		if p.IsLast != nil {
			last = *p.IsLast
		}
		if last || len(p.Values)+len(p.Comments) == 0 {
			return all, nil
		}
	}
}
