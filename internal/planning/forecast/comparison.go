package forecast

import (
	"cmp"
	"math"

	"pointbot/internal/planning/workload"
)

// comparison words the differences between two outlooks of a group.
type comparison struct {
	earlier, now Outlook
	group        *workload.Group
	// isOnlyResized says that a change of the total comes from new points on the same issues.
	isOnlyResized bool
}

// difference is one way in which an outlook differs from an earlier one.
type difference struct {
	words string
	// undo puts the earlier value back.
	undo func(*situation)
}

func (c comparison) differences() []difference {
	earlier, now := c.earlier, c.now
	var all []difference
	if added := now.Total - earlier.Total; added != 0 {
		all = append(all, difference{c.totalWords(added), func(s *situation) { s.left.mean -= added }})
	}
	if now.Pace != earlier.Pace && earlier.Pace > 0 {
		words := "the pace " + roseOrFell(now.Pace-earlier.Pace)
		all = append(all, difference{words, func(s *situation) { s.perWeek = earlier.Pace }})
	}
	// A share of 0 mostly means that the work had not begun, which is no lower share.
	if now.Share != earlier.Share && earlier.Share > 0 {
		words := "its share of the pace " + roseOrFell(now.Share-earlier.Share)
		all = append(all, difference{words, func(s *situation) { s.share = earlier.Share }})
	}
	if now.Growth != earlier.Growth {
		words := "its growth " + roseOrFell(now.Growth-earlier.Growth)
		all = append(all, difference{words, func(s *situation) { s.growth = earlier.Growth }})
	}
	return all
}

func roseOrFell(by float64) string {
	if by > 0 {
		return "rose"
	}
	return "fell"
}

func (c comparison) totalWords(added float64) string {
	switch {
	case c.isOnlyResized && c.group.HoldsRestricted():
		return "its estimates " + roseOrFell(added)
	case c.isOnlyResized:
		return "its estimates " + roseOrFell(added) + " by " + c.now.amount(math.Abs(added))
	case added > 0:
		return c.amountWas(added) + " added"
	default:
		return c.amountWas(-added) + " taken out"
	}
}

// amountWas returns words such as "16 points were". It says "work was" if the amount must stay hidden.
func (c comparison) amountWas(amount float64) string {
	amount = roundTo(amount, 100)
	switch {
	case c.group.HoldsRestricted():
		return "work was"
	case amount == 1:
		return c.now.amount(amount) + " was"
	default:
		return c.now.amount(amount) + " were"
	}
}

// restWords names the days of a move that no difference explains. weeks is the working time between the two outlooks.
// It names the work that was done only where that fits: less than was expected for a later date, and any for an earlier.
func (c comparison) restWords(days int, weeks float64, queue queue) string {
	finished := c.now.Done - c.earlier.Done
	expected := weeks * c.earlier.Pace * cmp.Or(c.earlier.Share, 1)
	switch {
	case days < 0 && finished > 0:
		return c.amountWas(finished) + " finished"
	case days < 0 && queue.sprints > 0:
		return "the milestones before it are expected to end sooner"
	case queue.sprints > 0:
		return "the milestones before it are expected to end later"
	case days > 0 && finished < 0:
		return c.amountWas(-finished) + " reopened"
	case days > 0 && finished == 0 && weeks > 0:
		return "nothing was finished"
	case days > 0 && finished < expected:
		return "less was finished than expected"
	default:
		return "other changes"
	}
}
