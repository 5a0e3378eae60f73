package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

// chooseProjects settles which projects to set up, and their mode. It adds them to the
// projects that the bot serves, and never removes one.
func (s *setup) chooseProjects(ctx context.Context) error {
	served := s.servedOnTracker()
	chosen, err := s.askProjects(ctx, served)
	if err != nil {
		return err
	}
	entries := chosen
	if s.flags.NewSecret {
		// A new secret must also go into the webhooks of the projects that were set up before.
		entries = slices.Concat(chosen, served)
	}
	allowList := slices.Clone(s.settings.Projects)
	for _, entry := range entries {
		if err := s.addProjects(ctx, entry); err != nil {
			return err
		}
		if len(allowList) == 0 || !allowList.Allow(entry) {
			allowList = append(allowList, entry)
		}
	}
	if !s.servesEveryProject() {
		if err := s.setAllowList(allowList); err != nil {
			return err
		}
		s.onlyChosen = slices.Equal(allowList, chosen)
	}
	if err := s.chooseMode(ctx, chosen); err != nil {
		return err
	}
	return s.reload()
}

// servedOnTracker returns the entries of the allow-list that can name projects on the chosen tracker.
func (s *setup) servedOnTracker() policy.Projects {
	var served policy.Projects
	for _, entry := range s.settings.Projects {
		if entry == "*" || s.kind.Names(entry) {
			served = append(served, entry)
		}
	}
	return served
}

// askProjects returns at least one name or pattern.
func (s *setup) askProjects(ctx context.Context, fallback policy.Projects) (policy.Projects, error) {
	answer, err := s.ask(ctx, question{
		text:     "Projects, such as " + s.kind.ProjectExample,
		flag:     "--projects",
		given:    s.flags.Projects,
		fallback: strings.Join(fallback, ","),
	})
	if err != nil {
		return nil, err
	}
	var entries policy.Projects
	if err := entries.UnmarshalText([]byte(answer)); err != nil {
		return nil, usagef("--projects: %w", err)
	}
	if len(entries) == 0 {
		return nil, usagef("--projects: give at least one project")
	}
	return entries, nil
}

// addProjects adds the tracker's projects that match a name or a pattern to the chosen ones.
func (s *setup) addProjects(ctx context.Context, entry string) error {
	found, err := policy.Expand(ctx, s.tracker, entry)
	if err != nil {
		return err
	}
	for _, project := range found {
		isSame := func(chosen chosenProject) bool { return chosen.ID == project.ID }
		if !slices.ContainsFunc(s.projects, isSame) {
			s.projects = append(s.projects, chosenProject{Project: project, byPattern: policy.IsPattern(entry)})
		}
	}
	return nil
}

// servesEveryProject reports whether the bot was already set up with webhooks and with
// no allow-list. It then serves every project that sends webhooks, and writing an
// allow-list would shut the others out.
func (s *setup) servesEveryProject() bool {
	hasWebhooks := func(kind trackerKind) bool { return s.dotenv.Stored(kind.Variable("WEBHOOK_SECRET")) }
	return len(s.settings.Projects) == 0 && slices.ContainsFunc(kinds, hasWebhooks)
}

// setAllowList stores the allow-list. One that has not grown keeps its present text,
// which is stored in case it came from the environment.
func (s *setup) setAllowList(allowList policy.Projects) error {
	const variable = "POINTBOT_PROJECTS"
	if len(allowList) == len(s.settings.Projects) {
		return s.set(variable, s.dotenv.Get(variable))
	}
	return s.set(variable, strings.Join(allowList, ","))
}

// chooseMode settles the mode of the chosen projects, and leaves that of all others as it is.
func (s *setup) chooseMode(ctx context.Context, entries policy.Projects) error {
	const variable = "POINTBOT_MODE"
	modeOf := func(entry string) string { return string(s.settings.forProject(entry).Mode) }
	present := modeOf(entries[0])
	answer, err := s.ask(ctx, question{
		text:     "Mode (write, suggest, on-request or shadow)",
		given:    s.flags.Mode,
		fallback: present,
	})
	if err != nil {
		return err
	}
	mode := strings.ToLower(answer)
	if s.flags.Mode == "" && mode == present {
		return nil
	}
	if s.onlyChosen {
		return s.set(variable, mode)
	}
	for _, entry := range entries {
		if modeOf(entry) == mode {
			continue
		}
		if err := s.setException(variable, entry, mode); err != nil {
			return err
		}
	}
	return nil
}

// checkProjects has the tracker inspect each chosen project, and prints the problems. It
// returns an error if the bot could not work in one of them.
func (s *setup) checkProjects(ctx context.Context) error {
	inspector, ok := s.tracker.(trackers.Inspector)
	if !ok {
		return nil
	}
	broken := false
	for _, project := range s.projects {
		// Only the right to write is checked. The labels are yet to be created, and the
		// bot can do without the points field.
		needs := trackers.Needs{Writes: s.settings.forProject(project.Name).Needs().Writes}
		for _, finding := range inspector.Inspect(ctx, project.Project, needs) {
			if finding.Verdict == trackers.OK {
				continue
			}
			finding.Subject = project.Name + " " + finding.Subject
			printFinding(finding)
			if finding.Verdict == trackers.Broken {
				broken = true
			}
		}
	}
	if broken {
		return errors.New("nothing was changed: fix what is broken, and run pointbot setup again")
	}
	return nil
}
