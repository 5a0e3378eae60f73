package learning

import (
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// sized is a value that knows about how many bytes of memory it takes.
type sized interface{ size() int }

// cache holds one value for each of some histories, by the history's name. It is bounded by the values' sizes and not
// by their number, because one large team takes as much memory as hundreds of small ones.
//
// It is not safe for concurrent use.
type cache[V sized] struct {
	*simplelru.LRU[string, V]
	maxBytes int
}

func newCache[V sized](maxBytes int) cache[V] {
	values, _ := simplelru.NewLRU[string, V](math.MaxInt, nil) // It fails only for a length below 1.
	return cache[V]{LRU: values, maxBytes: maxBytes}
}

// trim evicts the values that have gone unused the longest, until the rest fit. The one that was used last always
// stays, even if it alone is too large.
func (c cache[V]) trim() {
	bytes := 0
	for _, value := range c.Values() {
		bytes += value.size()
	}
	for bytes > c.maxBytes && c.Len() > 1 {
		_, evicted, _ := c.RemoveOldest()
		bytes -= evicted.size()
	}
}
