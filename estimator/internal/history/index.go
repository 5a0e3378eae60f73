package history

import (
	"math"
	"slices"
	"sort"
)

// index finds the stories that share terms with another. A story's TF-IDF
// vector is fixed by the stories before it, so adding one changes no other.
type index struct {
	size int
	// uses lists each term's postings, by position.
	uses map[uint32][]posting
	// scores is kept from one search for the next to use.
	scores scores
}

// posting is a term's use in one story. They are most of a history's memory,
// so the story's position takes three bytes and the term's weight one.
type posting uint32

func newPosting(position int, weight float32) posting {
	return posting(position)<<8 | posting(weight*math.MaxUint8+0.5)
}

func (p posting) position() int { return int(p >> 8) }

// weight is in 255ths.
func (p posting) weight() float32 { return float32(p & math.MaxUint8) }

// weigh sets the terms' weights as for the next story.
func (x *index) weigh(terms []term) {
	raw := make([]float64, len(terms))
	var sum float64
	for i, t := range terms {
		rarity := 1 + math.Log(float64(x.size+2)/float64(len(x.uses[t.hash])+2))
		raw[i] = (1 + math.Log(float64(t.count))) * math.Exp(tuning.wording.rarityPower*math.Log(rarity))
		sum += raw[i] * raw[i]
	}
	for i := range terms {
		terms[i].weight = float32(raw[i] / math.Sqrt(sum))
	}
}

func (x *index) add(terms []term) {
	if x.uses == nil {
		x.uses = map[uint32][]posting{}
	}
	x.weigh(terms)
	for _, t := range terms {
		x.uses[t.hash] = append(x.uses[t.hash], newPosting(x.size, t.weight))
	}
	x.size++
}

// truncate keeps the first stories.
func (x *index) truncate(stories int) {
	for hash, list := range x.uses {
		kept := len(list)
		for kept > 0 && list[kept-1].position() >= stories {
			kept--
		}
		if kept == 0 {
			delete(x.uses, hash)
		} else if kept < len(list) {
			x.uses[hash] = list[:kept]
		}
	}
	x.size = stories
}

// scores are the similarities of a story to those in the index, by position.
type scores []float32

// search compares terms with the first stories. The result holds until the
// next search.
func (x *index) search(terms []term, stories int) scores {
	found := slices.Grow(x.scores[:0], stories)[:stories]
	clear(found)
	for _, t := range terms {
		weight := t.weight / math.MaxUint8
		for _, p := range x.uses[t.hash] {
			if p.position() >= len(found) {
				break
			}
			found[p.position()] += weight * p.weight()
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
	for position, score := range slices.Backward(s) {
		if score <= least || !allowed(position) {
			continue
		}
		next := neighbour{position, float64(score)}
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
