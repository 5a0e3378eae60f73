package jira

import (
	"context"
	"iter"
	"net/url"
	"strconv"
)

// results is a page of either search: Cloud's has a token, Data Center's a total.
type results struct {
	Issues []rawIssue `json:"issues"`
	Next   string     `json:"nextPageToken"`
	IsLast bool       `json:"isLast"`
	Total  int        `json:"total"`
}

// cursor is the position in a search.
type cursor struct {
	byToken        bool
	token          string
	startAt, total int
}

// advance moves past a page, and reports whether another follows.
func (c *cursor) advance(p results) bool {
	if c.byToken {
		more := p.Next != "" && p.Next != c.token && !p.IsLast
		c.token = p.Next
		return more
	}
	c.startAt += len(p.Issues)
	return len(p.Issues) > 0 && c.startAt < p.Total
}

// stepBack reports whether a page came from too far on. Each issue that left
// the results meanwhile may have moved a later one onto the page before.
func (c *cursor) stepBack(p results) bool {
	left := c.total - p.Total
	if c.total = p.Total; c.byToken || left <= 0 {
		return false
	}
	c.startAt = max(c.startAt-left, 0)
	return true
}

// search runs a query and holds one page at a time.
func (t *Tracker) search(ctx context.Context, jql, fields string) iter.Seq2[rawIssue, error] {
	return func(yield func(rawIssue, error) bool) {
		self, err := t.account(ctx)
		if err != nil {
			yield(rawIssue{}, err)
			return
		}
		at := cursor{byToken: self.onCloud()}
		var before map[id]bool // The last page, which a step back may repeat.
		for more := true; more; {
			p, err := t.searchPage(ctx, jql, fields, &at)
			if err != nil {
				yield(rawIssue{}, err)
				return
			}
			if at.stepBack(p) {
				continue
			}
			seen := make(map[id]bool, len(p.Issues))
			for _, raw := range p.Issues {
				seen[raw.ID] = true
				if !before[raw.ID] && !yield(raw, nil) {
					return
				}
			}
			before, more = seen, at.advance(p)
		}
	}
}

func (t *Tracker) searchPage(ctx context.Context, jql, fields string, at *cursor) (results, error) {
	var p results
	ask := func() error {
		query := url.Values{"jql": {jql}, "fields": {fields}, "maxResults": {pageSize}}
		if !at.byToken {
			query.Set("startAt", strconv.Itoa(at.startAt))
			return t.get(ctx, "search", query, &p)
		}
		if at.token != "" {
			query.Set("nextPageToken", at.token)
		}
		return t.get(ctx, "search/jql", query, &p)
	}
	err := ask()
	if isMissing(err) && at.token == "" && at.startAt == 0 {
		at.byToken = !at.byToken
		err = ask()
	}
	if err == nil && len(p.Issues) == 0 {
		// An expired token finds nothing, and is not told why.
		_, err = t.Self(ctx)
	}
	return p, err
}
