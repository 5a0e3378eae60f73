package main

import (
	"errors"
	"strings"

	"github.com/alecthomas/kong"
)

// errNoTracker says that the settings name no tracker, and which settings would.
var errNoTracker = errors.New("no tracker is set: run pointbot setup, or set " + joinKinds(", or ", requiredVariables))

// trackerHelpVars returns the phrases that list all trackers. A flag's help refers to
// one as ${name}.
func trackerHelpVars() kong.Vars {
	return kong.Vars{
		// "gitea|jira"
		"tracker_names": joinKinds("|", kindName),
		// "Gitea and Jira"
		"tracker_titles": joinKinds(" and ", func(k trackerKind) string { return k.title }),
		// "owner/repo on Gitea, the key on Jira"
		"project_forms": joinKinds(", ", func(k trackerKind) string { return k.projectForm + " on " + k.title }),
		// "GITEA_TOKEN or JIRA_TOKEN"
		"token_variables": joinKinds(" or ", func(k trackerKind) string { return k.Variable("TOKEN") }),
	}
}

// joinKinds describes each kind of tracker, and joins the descriptions.
func joinKinds(separator string, describe func(trackerKind) string) string {
	descriptions := make([]string, len(kinds))
	for i, kind := range kinds {
		descriptions[i] = describe(kind)
	}
	return strings.Join(descriptions, separator)
}

func kindName(k trackerKind) string { return k.Name }

// requiredVariables names the settings that a tracker cannot do without: "GITEA_URL and GITEA_TOKEN".
func requiredVariables(k trackerKind) string {
	return k.Variable("URL") + " and " + k.Variable("TOKEN")
}
