package grouppage_test

import (
	"testing"

	"pointbot/bot/internal/grouppage"
	"pointbot/internal/planning/workload"
)

// Comments and chat messages keep these addresses for good, so they must not change.
func TestAnAddressNamesItsSubjectAndItsGroup(t *testing.T) {
	t.Parallel()
	for want, page := range map[string]grouppage.Page{
		"forecast?milestone=id%3A7&project=acme%2Fshop": {Subject: "acme/shop", Kind: workload.KindMilestone, ID: "7"},
		"forecast?epic=acme%2Fshop%2312&team=core": {
			Subject: "core", IsTeam: true, Kind: workload.KindEpic, ID: "gitea:40", Key: "acme/shop#12",
		},
		"forecast?label=a+%26+b&project=SHOP": {Subject: "SHOP", Kind: workload.KindLabel, ID: "a & b"},
		"forecast?all=true&team=R%26D":        {Subject: "R&D", IsTeam: true, Kind: workload.KindAll},
	} {
		if got := page.Address(); got != want {
			t.Errorf("the address of %+v is %q, want %q", page, got, want)
		}
	}
}
