package e2e

import (
	"errors"
	"slices"
	"time"

	"code.gitea.io/sdk/gitea"
)

// hangModel holds back the model's answers for at least some time, while people go on. It does not let them through
// until the bot has written the points that a command set on an issue which was opened meanwhile.
func (r *faultRun) hangModel(team people, atLeast time.Duration) (life, error) {
	const serial = 2000
	release := r.model.Hold()
	defer release()
	r.modelHangs.Store(true)
	defer r.modelHangs.Store(false)
	l, err := team.open(team.Member, serial, 0)
	if err != nil {
		return l, err
	}
	time.Sleep(atLeast)
	if err := team.say(team.Member, l, "/estimate 5"); err != nil {
		return l, err
	}
	isFive := func(label *gitea.Label) bool { return label.Name == "points/5" }
	for began := time.Now(); time.Since(began) < faultPatience; time.Sleep(200 * time.Millisecond) {
		issue, _, err := team.Member.Client.GetIssue(team.Repo.Owner, team.Repo.Name, l.number)
		if err != nil {
			return l, err
		}
		if slices.ContainsFunc(issue.Labels, isFive) {
			return l, nil
		}
	}
	return l, errors.New("a command waits for the model")
}
