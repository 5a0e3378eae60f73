package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"code.gitea.io/sdk/gitea"

	"pointbot/internal/test/testbed"
)

var scale = []int{1, 2, 3, 5, 8, 13, 21}

// people are the team of a fault run. The owner and the member are editors;
// the stranger opens some of the issues.
type people struct {
	*testbed.Team
	// labels are the ids of the team's labels: the scale, and 4.
	labels []int64
	// bots are the addresses of the replicas.
	bots []string
}

func newPeople(t *testing.T, team *testbed.Team, bots []string) people {
	t.Helper()
	p := people{Team: team, bots: bots}
	for _, points := range append([]int{4}, scale...) {
		option := gitea.CreateLabelOption{Name: fmt.Sprint("points/", points), Color: "#cccccc", Exclusive: true}
		p.labels = append(p.labels, must(team.Owner.Client.CreateLabel(team.Repo.Owner, team.Repo.Name, option)).ID)
	}
	return p
}

// life is what the timeline does not say of an issue.
type life struct {
	number int64
	// story is its last text, which no other issue has.
	story      string
	byStranger bool
}

// roomChose starts the comment with which a room's lead notes its result. It puts the result in the timeline's order.
const roomChose = "The room chose "

// storyOf returns a story with a word that only its other versions share. The word is its serial, spelt in letters.
func storyOf(serial, version int) string {
	customer := strings.Map(func(digit rune) rune { return 'k' + digit - '0' }, fmt.Sprintf("%04d", serial))
	return fmt.Sprintf("Export report %d for %s in layout %d.", serial, customer, version)
}

// open opens an issue. The id of its milestone may be 0.
func (p people) open(author *testbed.User, serial int, milestone int64) (life, error) {
	l := life{story: storyOf(serial, 0), byStranger: author == p.Stranger}
	option := gitea.CreateIssueOption{Title: export.Title, Body: l.story, Milestone: milestone}
	issue, _, err := author.Client.CreateIssue(p.Repo.Owner, p.Repo.Name, option)
	if err != nil {
		return l, err
	}
	l.number = issue.Index
	return l, nil
}

func (p people) say(who *testbed.User, l life, text string) error {
	option := gitea.CreateIssueCommentOption{Body: text}
	_, _, err := who.Client.CreateIssueComment(p.Repo.Owner, p.Repo.Name, l.number, option)
	return err
}

func (p people) setLabel(random *rand.Rand, l life) error {
	option := gitea.IssueLabelsOption{Labels: []int64{p.labels[random.IntN(len(p.labels))]}}
	_, _, err := p.Owner.Client.AddIssueLabels(p.Repo.Owner, p.Repo.Name, l.number, option)
	return err
}

func (p people) setByCommand(random *rand.Rand, l life) error {
	return p.say(p.Member, l, fmt.Sprint("/estimate ", scale[random.IntN(len(scale))]))
}

// live opens an issue and does up to five things to it, so soon after each
// other that they race with the bot.
func (p people) live(random *rand.Rand, serial int) (life, error) {
	author := p.Member
	if serial < 20 && serial%2 == 0 {
		author = p.Stranger // More would reach the hourly limit for an outside author.
	}
	l, err := p.open(author, serial, 0)
	if err != nil {
		return l, err
	}
	for step := range random.IntN(6) {
		time.Sleep(time.Duration(random.ExpFloat64() * float64(500*time.Millisecond)))
		switch random.IntN(11) {
		case 0, 1:
			l.story = storyOf(serial, step+1)
			option := gitea.EditIssueOption{Body: &l.story}
			_, _, err = author.Client.EditIssue(p.Repo.Owner, p.Repo.Name, l.number, option)
		case 2, 3:
			err = p.setLabel(random, l)
		case 4, 5:
			err = p.setByCommand(random, l)
		case 6:
			err = p.say(author, l, "/estimate")
		case 7:
			err = p.say(p.Owner, l, "/estimate accept")
		case 8:
			err = p.say(author, l, "/estimate help")
		case 9:
			err = p.say(author, l, "/estimate explain")
		default:
			err = p.say(p.Stranger, l, "/estimate 21")
		}
		if err != nil {
			return l, err
		}
	}
	return l, nil
}

// liveWithRoom opens an issue and a room for it. People may set its points just before the room's lead does, and just
// after.
func (p people) liveWithRoom(random *rand.Rand, serial int) (life, error) {
	option := gitea.CreateMilestoneOption{Title: fmt.Sprint("Meeting ", serial)}
	milestone, _, err := p.Owner.Client.CreateMilestone(p.Repo.Owner, p.Repo.Name, option)
	if err != nil {
		return life{}, err
	}
	l, err := p.open(p.Member, serial, milestone.ID)
	if err != nil {
		return l, err
	}
	room, err := openMeeting(p.bots, p.Repo.String(), milestone.ID)
	if err != nil {
		return l, err
	}
	if err := p.maybeSetPoints(random, l); err != nil {
		return l, err
	}
	chosen := scale[random.IntN(len(scale))]
	if err := room.write(chosen); err != nil {
		return l, err
	}
	if err := p.say(p.Owner, l, fmt.Sprint(roomChose, chosen)); err != nil {
		return l, err
	}
	return l, p.maybeSetPoints(random, l)
}

func (p people) maybeSetPoints(random *rand.Rand, l life) error {
	switch random.IntN(4) {
	case 0, 1:
		return p.setLabel(random, l)
	case 2:
		return p.setByCommand(random, l)
	default:
		return nil
	}
}
