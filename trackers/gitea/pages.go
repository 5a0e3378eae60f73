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

// pageSize is what is asked for. The server caps it at its own limit.
const pageSize = "100"

// list is one of the API's lists.
type list[T any] struct {
	path  string
	query url.Values
	id    func(T) int64
}

func (l list[T]) page(ctx context.Context, a api, number int) ([]T, http.Header, error) {
	query := url.Values{"page": {strconv.Itoa(number)}, "limit": {pageSize}}
	maps.Copy(query, l.query)
	return get[[]T](ctx, a, l.path+"?"+query.Encode())
}

// each yields every item once, and ends after the first error. The Link header says
// where some lists end. Any other ends with a page that has nothing new, which
// also serves for a server that ignores paging.
func (l list[T]) each(ctx context.Context, a api) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		seen := map[int64]bool{}
		for number, more := 1, true; more; number++ {
			items, header, err := l.page(ctx, a, number)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			before := len(seen)
			for _, item := range items {
				if id := l.id(item); !seen[id] {
					if seen[id] = true; !yield(item, nil) {
						return
					}
				}
			}
			more = len(items) > 0 && hasNextPage(header, len(seen) > before)
		}
	}
}

// hasNextPage does not use X-Total-Count, which on some lists counts only the page.
func hasNextPage(header http.Header, foundNew bool) bool {
	if links := header.Get("Link"); links != "" {
		return strings.Contains(links, `rel="next"`)
	}
	return foundNew
}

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

func labelsAt(path string) list[*sdk.Label] {
	return list[*sdk.Label]{path: path + "/labels", id: func(label *sdk.Label) int64 { return label.ID }}
}

func repositoriesAt(path string) list[*sdk.Repository] {
	return list[*sdk.Repository]{path: path, id: func(repository *sdk.Repository) int64 { return repository.ID }}
}
