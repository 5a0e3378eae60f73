package jira

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	gojira "github.com/andygrunwald/go-jira"

	"pointbot/estimator/points"
	"pointbot/trackers"
)

const (
	teamPointsType = "com.pyxis.greenhopper.jira:jsw-story-points"
	sprintType     = "com.pyxis.greenhopper.jira:gh-sprint"
)

// field is a custom field. Its id differs on every site.
type field struct {
	id, name, untranslated string
	// option marks a select list, which holds a size by its name.
	option bool
	// teamManaged marks the points field of team-managed projects.
	teamManaged bool
}

// catalog is the site's custom fields that matter to the bot.
type catalog struct {
	points     []field
	acceptance []field
	sprints    []field
	// named are those that answer to JIRA_POINTS_FIELD. Team-managed projects
	// each have their own field of a name.
	named []field
}

func (t *Tracker) catalog(ctx context.Context) (catalog, error) {
	if known, ok := recall[catalog](t, "fields"); ok {
		return known, nil
	}
	var all []describedField
	if err := t.get(ctx, "field", nil, &all); err != nil && !isMissing(err) {
		return catalog{}, err
	}
	// An expired token is shown no custom fields, which must not be kept.
	if _, err := t.Self(ctx); err != nil {
		return catalog{}, err
	}
	var found catalog
	for _, described := range all {
		found.add(described, t.namedField)
	}
	t.known.SetDefault("fields", found)
	return found, nil
}

// describedField is a field in the site's list. Its name is in the language of
// the bot's account.
type describedField struct {
	gojira.Field
	UntranslatedName string `json:"untranslatedName"`
}

// storyPointsNames are Jira's translations of "Story Points", for Data Center,
// which gives no untranslated name.
var storyPointsNames = regexp.MustCompile(`^(?:story[ -]?(?:points?|punkte)|points d['’](?:histoire|effort)|puntos de (?:la )?historia|pontos d[ae] história|ストーリー ?ポイント|故事点)$`)

func plainName(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

func (c *catalog) add(described describedField, wanted string) {
	name := plainName(cmp.Or(described.UntranslatedName, described.Name))
	f := field{id: described.ID, name: described.Name, untranslated: described.UntranslatedName, option: described.Schema.Type == "option"}
	f.teamManaged = described.Schema.Custom == teamPointsType || name == "story point estimate"
	switch {
	case f.teamManaged, storyPointsNames.MatchString(name):
		c.points = append(c.points, f)
	case described.Schema.Custom == sprintType, name == "sprint":
		c.sprints = append(c.sprints, f)
	case strings.HasPrefix(name, "acceptance criteri"):
		c.acceptance = append(c.acceptance, f)
	}
	if wanted != "" && (strings.EqualFold(wanted, f.id) || "customfield_"+wanted == f.id || plainName(wanted) == name || plainName(wanted) == plainName(f.name)) {
		c.named = append(c.named, f)
	}
}

// wanted lists the fields to ask for with an issue.
func (c catalog) wanted() string {
	ids := []string{
		"summary", "description", "project", "issuetype", "status", "creator", "reporter",
		"assignee", "created", "updated", "security", "labels", "issuelinks", "resolution", "resolutiondate", "timespent",
	}
	for _, f := range slices.Concat(c.points, c.acceptance, c.sprints, c.named) {
		if !slices.Contains(ids, f.id) {
			ids = append(ids, f.id)
		}
	}
	return strings.Join(ids, ",")
}

// ambiguous reports whether it takes an issue to tell which fields are meant.
func (c catalog) ambiguous() bool { return len(c.points) > 1 || len(c.named) > 1 }

// screen is the ids of the fields on an edit screen. It is empty if unknown.
type screen []string

// screen returns the edit screen of the issue's type in its project.
func (t *Tracker) screen(ctx context.Context, fields catalog, raw rawIssue) (screen, error) {
	if known, ok := recall[screen](t, screenKey(raw)); ok || !fields.ambiguous() {
		return known, nil
	}
	return t.editScreen(ctx, raw)
}

// editScreen asks for an issue's edit screen.
func (t *Tracker) editScreen(ctx context.Context, raw rawIssue) (screen, error) {
	var meta struct {
		Fields map[string]json.RawMessage `json:"fields"`
	}
	err := t.get(ctx, issuePath(string(raw.ID), "editmeta"), nil, &meta)
	if err != nil && !isPermanent(err) {
		return nil, err
	}
	var shown screen
	for id := range meta.Fields {
		shown = append(shown, id)
	}
	// An issue that cannot be edited says nothing of the others of its type.
	if len(shown) > 0 {
		t.known.SetDefault(screenKey(raw), shown)
	}
	return shown, nil
}

func screenKey(raw rawIssue) string {
	return "screen " + string(raw.Fields.Project.ID) + " " + raw.Fields.Type.Name
}

// slots are the fields that hold points on one issue.
type slots map[trackers.Slot]field

// slots finds the team's field, and the bot's own if JIRA_POINTS_FIELD names
// another. A name that the site lacks gives a field without an id.
func (t *Tracker) slots(fields catalog, raw rawIssue, shown screen) slots {
	found := slots{}
	filled := func(f field) bool { return textIn(raw.Fields.custom[f.id]) != "" }
	onScreen := func(f field) bool { return slices.Contains(shown, f.id) }
	if team, ok := narrow(fields.points,
		onScreen,
		func(f field) bool { return filled(f) && !slices.Contains(fields.named, f) },
		func(f field) bool { return f.teamManaged == raw.Fields.Project.teamManaged() },
	); ok {
		found[trackers.PointsField] = team
	}
	if t.namedField == "" || slices.Contains(fields.named, found[trackers.PointsField]) {
		return found
	}
	named, ok := narrow(fields.named, onScreen, filled)
	if !ok {
		named = field{name: t.namedField}
	}
	if len(found) == 0 {
		return slots{trackers.PointsField: named}
	}
	found[trackers.EstimateField] = named
	return found
}

// narrow picks one field by each test in turn, passing over a test that all
// remaining fields fail.
func narrow(candidates []field, tests ...func(field) bool) (field, bool) {
	if len(candidates) == 0 {
		return field{}, false
	}
	for _, passes := range tests {
		left := slices.DeleteFunc(slices.Clone(candidates), func(f field) bool { return !passes(f) })
		if len(left) > 0 {
			candidates = left
		}
	}
	return candidates[0], true
}

// textIn returns the value of a number, text or select field, or "".
func textIn(value json.RawMessage) string {
	var option struct {
		Value string `json:"value"`
	}
	if json.Unmarshal(value, &option) == nil {
		return option.Value
	}
	return strings.Trim(string(value), `"`)
}

// pointsIn returns a field's text as a mark's value, or "" if it is neither a
// number nor a size.
func pointsIn(text string, scale points.Scale) string {
	if size, ok := scale.ReadSize(text); ok {
		return size.String()
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return ""
	}
	return points.Given(n).String()
}
