package gitea

// This file makes the addresses that people get. They start with the public URL.

import (
	"context"
	"net/url"
	"strings"

	"pointbot/trackers"
)

var (
	_ trackers.Linker        = (*Tracker)(nil)
	_ trackers.Relinker      = (*Tracker)(nil)
	_ trackers.SiteInspector = (*Tracker)(nil)
)

// ProjectURL returns the address of the page that lists a repository's issues.
func (t *Tracker) ProjectURL(project trackers.Project) string {
	return t.api.publicURL + webPath(project) + "/issues"
}

func (t *Tracker) milestoneURL(project trackers.Project, id int64) string {
	return t.api.publicURL + webPath(project) + "/milestone/" + formatID(id)
}

// applicationsURL returns the address of the page on which people make tokens and OAuth2 applications.
func (a api) applicationsURL() string {
	return a.publicURL + "/user/settings/applications"
}

// Relink moves the address of an issue or a milestone to the public URL. Such an address
// ends in /OWNER/REPO/issues/12 or /OWNER/REPO/milestone/3, and all before that is
// replaced, including any sub-path. Any other text is returned as it is.
//
// If no public URL was set, it changes nothing. Gitea builds an issue's address from its ROOT_URL or from the request's
// Host header, so that address is at least as likely as GITEA_URL to work in a browser.
func (t *Tracker) Relink(address string) string {
	const pageParts = 4
	parts := strings.Split(address, "/")
	if !t.hasPublicURL || len(parts) <= pageParts {
		return address
	}
	page := parts[len(parts)-pageParts:]
	kind := page[2]
	if kind != "issues" && kind != "milestone" {
		return address
	}
	return t.api.publicURL + "/" + strings.Join(page, "/")
}

// InspectSite says where browsers are sent. Unless the public URL was set, it warns of
// any sign that the address at which the bot calls Gitea is an internal one.
func (t *Tracker) InspectSite(ctx context.Context) []trackers.Finding {
	const subject = "links"
	const sendsTo = "Links and signing in send browsers to %s"
	sound := []trackers.Finding{trackers.OK.Of(subject, sendsTo+".", t.api.publicURL)}
	if t.hasPublicURL {
		return sound
	}
	own, err := t.ownURL(ctx)
	if err != nil {
		return []trackers.Finding{trackers.Warning.Of(subject, "They could not be checked: %v", err)}
	}
	const fix = "Set GITEA_PUBLIC_URL to Gitea's address in a browser, or run pointbot setup --public-url URL."
	if own != "" && !strings.EqualFold(own, t.api.url) {
		const format = sendsTo + ", but Gitea gives its address as %s. " + fix
		return []trackers.Finding{trackers.Warning.Of(subject, format, t.api.url, own)}
	}
	if hasBareHost(t.api.url) {
		const format = sendsTo + ", which looks like an internal name. " + fix
		return []trackers.Finding{trackers.Warning.Of(subject, format, t.api.url)}
	}
	return sound
}

// ownURL returns the address that Gitea gives as its own, or "" if it gives none. That is
// its ROOT_URL, or the address at which it was called.
func (t *Tracker) ownURL(ctx context.Context) (string, error) {
	self, _, err := t.api.sdk(ctx).GetMyUserInfo()
	if err != nil {
		return "", unwrapRefusal(err)
	}
	return strings.TrimSuffix(self.HTMLURL, "/"+self.UserName), nil
}

// hasBareHost reports whether an address has a host name without a domain, as a container does.
func hasBareHost(address string) bool {
	host := hostOf(address)
	return host != "localhost" && !strings.ContainsAny(host, ".:")
}

// hostOf returns an address's host without its port, or "" if it has none.
func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}
