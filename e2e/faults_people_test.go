package e2e

import (
	"fmt"
	"math/rand/v2"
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
}

func newPeople(t *testing.T, team *testbed.Team) people {
	t.Helper()
	p := people{Team: team}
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

// live opens an issue and does up to five things to it, so soon after each
// other that they race with the bot.
func (p people) live(random *rand.Rand, serial int) (life, error) {
	owner, repo := p.Repo.Owner, p.Repo.Name
	author := p.Member
	if serial < 20 && serial%2 == 0 {
		author = p.Stranger // More would reach the hourly limit for an outside author.
	}
	story := func(version int) string { return fmt.Sprintf("Export report %d in layout %d.", serial, version) }
	issue, _, err := author.Client.CreateIssue(
		owner,
		repo,
		gitea.CreateIssueOption{Title: export.Title, Body: story(0)},
	)
	if err != nil {
		return life{}, err
	}
	l := life{number: issue.Index, story: story(0), byStranger: author == p.Stranger}
	say := func(who *testbed.User, text string) {
		_, _, err = who.Client.CreateIssueComment(owner, repo, l.number, gitea.CreateIssueCommentOption{Body: text})
	}
	for step := range random.IntN(6) {
		time.Sleep(time.Duration(random.ExpFloat64() * float64(500*time.Millisecond)))
		switch random.IntN(10) {
		case 0, 1:
			l.story = story(step + 1)
			_, _, err = author.Client.EditIssue(owner, repo, l.number, gitea.EditIssueOption{Body: &l.story})
		case 2, 3:
			label := p.labels[random.IntN(len(p.labels))]
			_, _, err = p.Owner.Client.AddIssueLabels(
				owner,
				repo,
				l.number,
				gitea.IssueLabelsOption{Labels: []int64{label}},
			)
		case 4, 5:
			say(p.Member, fmt.Sprint("/estimate ", scale[random.IntN(len(scale))]))
		case 6:
			say(author, "/estimate")
		case 7:
			say(p.Owner, "/estimate accept")
		case 8:
			say(author, "/estimate help")
		default:
			say(p.Stranger, "/estimate 21")
		}
		if err != nil {
			return l, err
		}
	}
	return l, nil
}
