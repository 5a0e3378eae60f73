package history

import (
	"math"
	"slices"
	"sort"
)

// rarityPower softens the inverse document frequency: common words such as
// "add" or "error" say something about size too.
const rarityPower = 0.75

// index finds the stories that share terms with another. A story's TF-IDF
// vector is fixed by the stories before it, so adding one changes no other.
type index struct {
	size     int
	postings map[uint32][]posting
	// scores is kept from one search for the next to use.
	scores scores
}

type posting struct {
	position int32
	weight   float32
}

// weigh sets the terms' weights as for the next story.
func (x *index) weigh(terms []term) {
	raw := make([]float64, len(terms))
	var sum float64
	for i, t := range terms {
		rarity := 1 + math.Log(float64(x.size+2)/float64(len(x.postings[t.hash])+2))
		raw[i] = (1 + math.Log(float64(t.count))) * math.Exp(rarityPower*math.Log(rarity))
		sum += raw[i] * raw[i]
	}
	for i := range terms {
		terms[i].weight = uint16(raw[i] / math.Sqrt(sum) * math.MaxUint16)
	}
}

func (x *index) add(terms []term) {
	if x.postings == nil {
		x.postings = map[uint32][]posting{}
	}
	x.weigh(terms)
	for _, t := range terms {
		x.postings[t.hash] = append(x.postings[t.hash], posting{int32(x.size), float32(t.value())})
	}
	x.size++
}

// removeLast undoes the latest add, which was of these terms.
func (x *index) removeLast(terms []term) {
	for _, t := range terms {
		if list := x.postings[t.hash]; len(list) > 1 {
			x.postings[t.hash] = list[:len(list)-1]
		} else {
			delete(x.postings, t.hash)
		}
	}
	x.size--
}

// scores are the similarities of a story to those in the index, by position.
type scores []float32

// search compares terms with the first stories. The result holds until the
// next search.
func (x *index) search(terms []term, stories int) scores {
	found := slices.Grow(x.scores[:0], stories)[:stories]
	clear(found)
	for _, t := range terms {
		weight := float32(t.value())
		for _, p := range x.postings[t.hash] {
			if uint(p.position) >= uint(len(found)) {
				break
			}
			found[p.position] += weight * p.weight
		}
	}
	x.scores = found
	return found
}

// neighbour is a story that resembles another.
type neighbour struct {
	position   int
	similarity float64
}

func everyone(int) bool { return true }

// best returns the most similar of the allowed stories; of equals, the newest.
func (s scores) best(count int, allowed func(position int) bool) []neighbour {
	best := make([]neighbour, 0, count+1)
	var least float32
	for position := len(s) - 1; position >= 0; position-- {
		if s[position] <= least || !allowed(position) {
			continue
		}
		next := neighbour{position, float64(s[position])}
		best = slices.Insert(best, sort.Search(len(best), func(i int) bool { return best[i].similarity < next.similarity }), next)
		if len(best) >= count {
			best = best[:count]
			least = float32(best[count-1].similarity)
		}
	}
	return best
}

func (s scores) mean() float64 {
	var sum float64
	for _, score := range s {
		sum += float64(score)
	}
	return sum / float64(len(s))
}
