package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

const (
	giteaTracker = "gitea"
	jiraTracker  = "jira"
)

// trackerOf tells a project's tracker from its name.
func trackerOf(project string) string {
	if strings.Contains(project, "/") {
		return giteaTracker
	}
	return jiraTracker
}

func (s *setup) likelyTracker() string {
	switch {
	case strings.Contains(s.URL, ".atlassian.net"), s.User != "":
		return jiraTracker
	case s.Projects != "" && s.Projects != "*":
		return trackerOf(s.Projects)
	case s.settings.JiraToken != "" && s.settings.GiteaToken == "":
		return jiraTracker
	default:
		return giteaTracker
	}
}

// chooseTracker gets an address and a token that work together.
func (s *setup) chooseTracker(ctx context.Context) error {
	s.Tracker = strings.ToLower(s.ask(ctx, question{text: "Tracker (gitea or jira)", given: s.Tracker, usual: s.likelyTracker()}))
	if s.Tracker != giteaTracker && s.Tracker != jiraTracker {
		return usagef("--tracker must be gitea or jira, not %q", s.Tracker)
	}
	known, token := s.dotenv.Get(s.variable("URL")), s.settings.GiteaToken
	address := s.ask(ctx, question{text: "Its address", flag: "--url", given: s.URL, usual: known})
	if s.Tracker == jiraTracker {
		token = s.settings.JiraToken
		s.set("JIRA_USER", s.ask(ctx, question{text: "The bot account's email address (Cloud only)", given: s.User, usual: s.settings.JiraUser, optional: true}))
		s.set("JIRA_CLOUD_ID", cmp.Or(s.CloudID, s.settings.JiraCloudID))
	}
	if known != "" && strings.TrimRight(known, "/") != strings.TrimRight(address, "/") && os.Getenv(s.variable("TOKEN")) == "" {
		token = "" // It was made for another server.
	}
	s.set(s.variable("URL"), address)
	s.set(s.variable("TOKEN"), s.ask(ctx, question{text: "The bot account's token", flag: "--token", given: s.Token, usual: string(token), secret: true}))
	if err := s.reload(); err != nil {
		return err
	}
	self, err := s.tracker.Self(ctx)
	if err == nil {
		fmt.Printf("Signed in to %s as %s.\n", address, self.Login)
	}
	return err
}

// chooseProjects adds to the projects that the bot serves, and never drops one.
func (s *setup) chooseProjects(ctx context.Context) error {
	before := s.settings.Projects
	here := slices.DeleteFunc(slices.Clone(before), func(entry string) bool { return entry != "*" && trackerOf(entry) != s.Tracker })
	example := map[string]string{giteaTracker: "acme/shop or acme/*", jiraTracker: "SHOP"}[s.Tracker]
	answer := s.ask(ctx, question{text: "Projects, such as " + example, flag: "--projects", given: s.Projects, usual: strings.Join(here, ",")})
	if s.err != nil {
		return s.err
	}
	var entries policy.Projects
	if err := entries.UnmarshalText([]byte(answer)); err != nil || len(entries) == 0 {
		return usagef("--projects: %w", cmp.Or(err, errors.New("it names none")))
	}
	all := slices.Clone(before)
	if !s.NewSecret {
		here = nil // Only a new secret concerns the webhooks of the other projects.
	}
	for _, entry := range slices.Concat(entries, here) {
		if err := s.addProjects(ctx, entry); err != nil {
			return err
		}
		if len(all) == 0 || !all.Allow(entry) {
			all = append(all, entry)
		}
	}
	// No list means every project that sends webhooks, which a list would narrow.
	servesAll := len(before) == 0 && (s.dotenv.Stored("GITEA_WEBHOOK_SECRET") || s.dotenv.Stored("JIRA_WEBHOOK_SECRET"))
	if !servesAll && len(all) > len(before) {
		s.set("POINTBOT_PROJECTS", strings.Join(all, ","))
	} else if !servesAll {
		s.set("POINTBOT_PROJECTS", s.dotenv.Get("POINTBOT_PROJECTS"))
	}
	s.chooseMode(ctx, entries, !servesAll && slices.Equal(all, entries))
	return s.reload()
}

func (s *setup) addProjects(ctx context.Context, entry string) error {
	found, err := policy.Expand(ctx, s.tracker, entry)
	for _, project := range found {
		if !slices.ContainsFunc(s.projects, func(chosen chosenProject) bool { return chosen.ID == project.ID }) {
			s.projects = append(s.projects, chosenProject{project, policy.IsPattern(entry)})
		}
	}
	return err
}

// chooseMode leaves the modes of all other projects as they are.
func (s *setup) chooseMode(ctx context.Context, entries policy.Projects, noOthers bool) {
	usual := string(s.settings.Mode.Of(entries[0]))
	mode := strings.ToLower(s.ask(ctx, question{text: "Mode (write, suggest, on-request or shadow)", given: s.Mode, usual: usual}))
	rules := strings.FieldsFunc(s.dotenv.Get("POINTBOT_MODE"), func(r rune) bool { return r == ',' })
	switch {
	case s.Mode == "" && mode == usual:
		return
	case noOthers:
		s.set("POINTBOT_MODE", mode)
		return
	}
	for _, entry := range entries {
		if string(s.settings.Mode.Of(entry)) != mode {
			rules = slices.DeleteFunc(rules, func(rule string) bool {
				pattern, _, _ := strings.Cut(rule, "=")
				return strings.EqualFold(strings.TrimSpace(pattern), entry)
			})
			rules = slices.Insert(rules, 0, entry+"="+mode)
		}
	}
	s.set("POINTBOT_MODE", strings.Join(rules, ","))
}

// checkProjects stops at a project in which the bot could not work.
func (s *setup) checkProjects(ctx context.Context) error {
	inspector, ok := s.tracker.(trackers.Inspector)
	if !ok {
		return nil
	}
	var err error
	for _, project := range s.projects {
		// Labels are yet to be created, and the bot can do without the field.
		needs := trackers.Needs{Writes: s.settings.Policy().Needs(project.Name).Writes}
		for _, finding := range inspector.Inspect(ctx, project.Project, needs) {
			if finding.Subject = project.Name + " " + finding.Subject; finding.Verdict != trackers.OK {
				printFinding(finding)
			}
			if finding.Verdict == trackers.Broken {
				err = errors.New("nothing was changed: mend what is broken, and run pointbot setup again")
			}
		}
	}
	return err
}
