package gitea

import (
	"context"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	sdk "code.gitea.io/sdk/gitea"
)

// pageSize is the page size that the bot asks for. The server may have a lower limit.
const pageSize = "100"

// list describes an API endpoint that returns its items in pages.
type list[T any] struct {
	path  string
	query url.Values
	// id returns an item's id, which is used to skip items that are sent twice.
	id func(T) int64
	// wrapped says that a page's items are in the field "data" of an object.
	wrapped bool
}

type wrappedPage[T any] struct {
	Items []T `json:"data"`
}

// page reads one page of the list. The first page has the number 1.
func (l list[T]) page(ctx context.Context, a api, number int) ([]T, http.Header, error) {
	query := url.Values{"page": {strconv.Itoa(number)}, "limit": {pageSize}}
	maps.Copy(query, l.query)
	path := l.path + "?" + query.Encode()
	if !l.wrapped {
		return get[[]T](ctx, a, path)
	}
	reply, header, err := get[wrappedPage[T]](ctx, a, path)
	return reply.Items, header, err
}

// each yields every item of the list once. It stops after the first error.
func (l list[T]) each(ctx context.Context, a api) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		seen := map[int64]bool{}
		for number := 1; ; number++ {
			items, header, err := l.page(ctx, a, number)
			if err != nil {
				var zero T
				yield(zero, err)
				return
			}
			unseen := takeUnseen(items, l.id, seen)
			for _, item := range unseen {
				if !yield(item, nil) {
					return
				}
			}
			if len(items) == 0 || !hasNextPage(header, len(unseen) > 0) {
				return
			}
		}
	}
}

// takeUnseen returns the items whose ids are not in seen, and adds their ids to it.
func takeUnseen[T any](items []T, id func(T) int64, seen map[int64]bool) []T {
	var unseen []T
	for _, item := range items {
		if !seen[id(item)] {
			seen[id(item)] = true
			unseen = append(unseen, item)
		}
	}
	return unseen
}

// hasNextPage reports whether to ask for another page. Only some lists send a
// Link header. The others are read until a page has no new items, which also ends
// a list that ignores the paging parameters. X-Total-Count is of no use, because
// on some lists it counts only the current page.
func hasNextPage(header http.Header, hadNewItems bool) bool {
	if links := header.Get("Link"); links != "" {
		return strings.Contains(links, `rel="next"`)
	}
	return hadNewItems
}

// all reads the whole list into a slice.
func (l list[T]) all(ctx context.Context, a api) ([]T, error) {
	var all []T
	for item, err := range l.each(ctx, a) {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

// labelList is the list of labels of the repository or organisation at ownerPath.
func labelList(ownerPath string) list[*sdk.Label] {
	return list[*sdk.Label]{
		path: ownerPath + "/labels",
		id:   func(label *sdk.Label) int64 { return label.ID },
	}
}

// repositoryList is the list of repositories at an API path, such as "/user/repos".
func repositoryList(path string) list[*sdk.Repository] {
	return list[*sdk.Repository]{
		path: path,
		id:   func(repository *sdk.Repository) int64 { return repository.ID },
	}
}

// repositorySearch is the list of the repositories that an account can see, and that match a query.
func repositorySearch(query url.Values) list[*sdk.Repository] {
	search := repositoryList("/repos/search")
	search.query = query
	search.wrapped = true
	return search
}

// teamList is the list of teams of the repository or account at ownerPath.
func teamList(ownerPath string) list[*sdk.Team] {
	return list[*sdk.Team]{
		path: ownerPath + "/teams",
		id:   func(team *sdk.Team) int64 { return team.ID },
	}
}
