package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

// chooseProjects adds to the projects that the bot serves, and never drops one.
func (s *setup) chooseProjects(ctx context.Context) error {
	before := s.settings.Projects
	here := slices.DeleteFunc(slices.Clone(before), func(entry string) bool { return entry != "*" && !s.kind.Names(entry) })
	answer := s.ask(ctx, question{text: "Projects, such as " + s.kind.ProjectExample, flag: "--projects", given: s.Projects, usual: strings.Join(here, ",")})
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
	servesAll := len(before) == 0 && slices.ContainsFunc(kinds, func(kind trackerKind) bool { return s.dotenv.Stored(kind.Variable("WEBHOOK_SECRET")) })
	if !servesAll && len(all) > len(before) {
		s.set("POINTBOT_PROJECTS", strings.Join(all, ","))
	} else if !servesAll {
		s.set("POINTBOT_PROJECTS", s.dotenv.Get("POINTBOT_PROJECTS"))
	}
	s.noOthers = !servesAll && slices.Equal(all, entries)
	s.chooseMode(ctx, entries)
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
func (s *setup) chooseMode(ctx context.Context, entries policy.Projects) {
	usual := string(s.settings.forProject(entries[0]).Mode)
	mode := strings.ToLower(s.ask(ctx, question{text: "Mode (write, suggest, on-request or shadow)", given: s.Mode, usual: usual}))
	switch {
	case s.Mode == "" && mode == usual:
		return
	case s.noOthers:
		s.set("POINTBOT_MODE", mode)
		return
	}
	for _, entry := range entries {
		if string(s.settings.forProject(entry).Mode) != mode {
			s.except("POINTBOT_MODE", entry, mode)
		}
	}
}

// except gives some projects their own value of a setting, ahead of the other exceptions.
func (s *setup) except(variable, entry, value string) {
	rules := slices.DeleteFunc(strings.Split(s.dotenv.Get(variable), ","), func(rule string) bool {
		pattern, _, _ := strings.Cut(rule, "=")
		return rule == "" || strings.EqualFold(strings.TrimSpace(pattern), entry)
	})
	s.set(variable, strings.Join(slices.Insert(rules, 0, entry+"="+value), ","))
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
		needs := trackers.Needs{Writes: s.settings.forProject(project.Name).Needs().Writes}
		for _, finding := range inspector.Inspect(ctx, project.Project, needs) {
			if finding.Subject = project.Name + " " + finding.Subject; finding.Verdict != trackers.OK {
				printFinding(finding)
			}
			if finding.Verdict == trackers.Broken {
				err = errors.New("nothing was changed: fix what is broken, and run pointbot setup again")
			}
		}
	}
	return err
}
