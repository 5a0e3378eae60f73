package history

import (
	"math"
	"slices"
	"sort"
)

// index finds the stories that share terms with another story, as a search engine does. It
// knows each story by its position, which is that of the story's entry.
//
// A story's terms get their weights when it is added, from the stories before it. Adding a
// story therefore changes no other.
type index struct {
	// size is the number of stories.
	size int
	// postings lists, for each term's hash, the stories that have the term, in order of position.
	postings map[uint32][]posting
	// buffer holds the result of the last search, so that the next one can reuse its memory.
	buffer similarities
}

// posting says that one story has a term, and with what weight. Postings take most of a
// history's memory, so they are packed: three bytes for the position, and one for the weight.
type posting uint32

const (
	weightBits = 8
	// fullWeight is what a posting stores for a weight of 1.
	fullWeight = 1<<weightBits - 1
)

func newPosting(position int, weight float32) posting {
	rounded := posting(weight*fullWeight + 0.5)
	return posting(position)<<weightBits | rounded
}

func (p posting) position() int { return int(p >> weightBits) }

// weight returns the stored weight, from 0 to fullWeight.
func (p posting) weight() float32 { return float32(p & fullWeight) }

// weigh sets the weights of a story's terms, going by the stories that are in the index now.
// The method is known as TF-IDF. A term weighs more the more often the story has it, and the
// fewer other stories do. The weights are then scaled so that their squares add up to 1, which
// keeps a long story from resembling everything.
func (x *index) weigh(terms []term) {
	// smoothing is added to both counts of stories, so that a new term causes no division by 0.
	const smoothing = 2
	unscaled := make([]float64, len(terms))
	var squares float64
	for i, t := range terms {
		frequency := 1 + math.Log(float64(t.count))
		storiesWithTerm := len(x.postings[t.hash])
		rarity := 1 + math.Log(float64(x.size+smoothing)/float64(storiesWithTerm+smoothing))
		// This is rarity to the power of rarityPower.
		softenedRarity := math.Exp(tuning.wording.rarityPower * math.Log(rarity))
		unscaled[i] = frequency * softenedRarity
		squares += unscaled[i] * unscaled[i]
	}
	for i := range terms {
		terms[i].weight = float32(unscaled[i] / math.Sqrt(squares))
	}
}

// add weighs a story's terms, and adds the story at the next position.
func (x *index) add(terms []term) {
	if x.postings == nil {
		x.postings = map[uint32][]posting{}
	}
	x.weigh(terms)
	for _, t := range terms {
		x.postings[t.hash] = append(x.postings[t.hash], newPosting(x.size, t.weight))
	}
	x.size++
}

// truncate keeps the given number of stories, from the first, and removes the rest.
func (x *index) truncate(stories int) {
	for hash, list := range x.postings {
		kept := len(list)
		for kept > 0 && list[kept-1].position() >= stories {
			kept--
		}
		if kept == 0 {
			delete(x.postings, hash)
		} else if kept < len(list) {
			x.postings[hash] = list[:kept]
		}
	}
	x.size = stories
}

// similarities says how similar a story is to each story in the index, by position. A
// similarity is 0 if the two share no term, and about 1 if they are the same.
type similarities []float32

// search compares a story's terms with the given number of stories, from the first. The next
// search overwrites the result.
func (x *index) search(terms []term, stories int) similarities {
	found := slices.Grow(x.buffer[:0], stories)[:stories]
	clear(found)
	for _, t := range terms {
		// Dividing here saves dividing the weight of every posting.
		weight := t.weight / fullWeight
		for _, p := range x.postings[t.hash] {
			if p.position() >= len(found) {
				break
			}
			found[p.position()] += weight * p.weight()
		}
	}
	x.buffer = found
	return found
}

// neighbour is a story that resembles another.
type neighbour struct {
	position   int
	similarity float64
}

// anyPosition is the filter for best that allows every story.
func anyPosition(int) bool { return true }

// best returns up to count of the allowed stories, the most similar first. Of two that are
// equally similar, the newer comes first. It leaves out stories with a similarity of 0.
func (s similarities) best(count int, allowed func(position int) bool) []neighbour {
	best := make([]neighbour, 0, count+1)
	// toBeat is the similarity that a story must exceed to get into the list.
	var toBeat float32
	for position, similarity := range slices.Backward(s) {
		if similarity <= toBeat || !allowed(position) {
			continue
		}
		next := neighbour{position: position, similarity: float64(similarity)}
		at := sort.Search(len(best), func(i int) bool { return best[i].similarity < next.similarity })
		best = slices.Insert(best, at, next)
		if len(best) >= count {
			best = best[:count]
			toBeat = float32(best[count-1].similarity)
		}
	}
	return best
}

func (s similarities) mean() float64 {
	var sum float64
	for _, similarity := range s {
		sum += float64(similarity)
	}
	return sum / float64(len(s))
}
