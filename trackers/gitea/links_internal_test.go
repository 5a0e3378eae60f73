package gitea

import "testing"

func TestAHostWithoutADomainLooksInternal(t *testing.T) {
	for address, want := range map[string]bool{
		"http://gitea:3000":       true,
		"http://localhost:3000":   false,
		"http://[::1]:3000":       false,
		"https://example.com/git": false,
	} {
		if got := hasBareHost(address); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}
