package story

import (
	"regexp"
	"strings"
)

// sections holds the lines of a body, sorted by the section that they are in.
type sections struct {
	// description and acceptance hold raw lines, since the story keeps its Markdown.
	description []string
	acceptance  []string
	// values holds the lines of each metadata section.
	values map[section][]line
}

// labelLevel is the level of a label: a bold line or a "Label:" line that is used
// as a heading. It comes after Markdown's six levels, so any heading ends a label's section.
const labelLevel = 7

// openSection is a section that has begun and has not yet ended.
type openSection struct {
	section section
	// level is that of the heading or label that began the section.
	level int
	// hasText says that a line with text has been added to the section.
	hasText bool
}

// sectionReader sorts lines into sections, one line at a time.
type sectionReader struct {
	sections
	// open holds the sections that the next line lies in, innermost last. The first
	// is always the description. It has level 0, so nothing ends it.
	open []openSection
}

// blankFormField is what an issue form puts below the heading of a field that was left blank.
const blankFormField = "No response"

var (
	// dependencyLine matches a line that states a dependency without a colon, such as "Blocked by #12".
	dependencyLine = regexp.MustCompile(`(?i)^(?:` + blocksWords + `|` + blockedByWords + `)\s+#\d`)
	// continuation matches a paragraph that continues the criteria or the sum above
	// it, such as "When I pay" or "Total: 12k".
	continuation = regexp.MustCompile(`(?i)^(scenario|given|when|then|and|total)\b`)
	// emptyValue matches a value that says that there is none, such as "none", "n/a" or "-".
	emptyValue = regexp.MustCompile(`(?i)^\W*(none|nothing|n/?a|tbd)?\W*$`)
)

// readSections sorts the lines of a body into sections. What is in no named section is description.
func readSections(body string) sections {
	reader := sectionReader{
		sections: sections{values: map[section][]line{}},
		open:     []openSection{{section: descriptionSection}},
	}
	lines := readLines(body)
	for i, line := range lines {
		followsHeading := i > 0 && lines[i-1].heading > 0
		if followsHeading && isUnderline(line.raw) {
			continue
		}
		if line.Text == blankFormField {
			reader.dropBlankField()
			continue
		}
		reader.read(line)
	}
	return reader.sections
}

// isUnderline reports whether a line is one such as "---" or "===".
func isUnderline(raw string) bool { return raw != "" && strings.Trim(raw, "=- ") == "" }

// read takes the next line, which may begin a section, end one, or belong to one.
func (r *sectionReader) read(line line) {
	named := line.namedSection()
	if named != noSection && line.value() == "" {
		// The line is only a section's name, such as "## Difficulty".
		level := line.heading
		if level == 0 {
			level = labelLevel
		}
		r.begin(named, level)
		return
	}
	if named.isMetadata() && r.takeValue(named, line) {
		return
	}
	namesDescription := named == descriptionSection && !line.inList
	if named == acceptanceSection || namesDescription {
		// The section's text starts on the line of its name, as in "Acceptance: mail is sent".
		r.begin(named, labelLevel)
		line.raw = withoutLabel(line.raw)
		r.add(line)
		return
	}
	if dependencyLine.MatchString(line.Prose) {
		// The line's own words say later whether it blocks or is blocked.
		r.values[blockedBySection] = append(r.values[blockedBySection], line)
		return
	}
	if line.heading > 0 {
		r.endFrom(line.heading)
	} else if r.endsLabel(line) {
		r.endFrom(labelLevel)
	}
	r.add(line)
}

// value returns the text after the line's first colon, or "" if it has no colon.
func (l line) value() string {
	_, value, _ := strings.Cut(l.Text, ":")
	return strings.TrimSpace(value)
}

// isLabel reports whether the line looks like a heading without being one: it is
// bold or it ends with its only colon, and it is not a task with a box.
func (l line) isLabel() bool {
	if l.heading > 0 || l.Box || l.value() != "" {
		return false
	}
	return l.Bold || strings.Contains(l.Text, ":")
}

// namedSection returns the section that the line names before its colon, or noSection.
func (l line) namedSection() section {
	label, _, hasColon := strings.Cut(l.Text, ":")
	canName := hasColon || l.heading > 0 || l.isLabel() || l.startsParagraph
	if !canName {
		return noSection
	}
	// Prose lacks the code spans. A line such as "`Difficulty: hard` is the syntax" names nothing.
	colonOnlyInCode := strings.Contains(l.Prose, ":") != hasColon
	if colonOnlyInCode {
		return noSection
	}
	return sectionNamed(label)
}

// withoutLabel turns the raw line "**Acceptance:** mail is sent" into "mail is sent".
func withoutLabel(raw string) string {
	_, text, _ := strings.Cut(raw, ":")
	text = strings.TrimPrefix(text, "**")
	text = strings.TrimPrefix(text, "__")
	return strings.TrimLeft(text, " ")
}

// endsLabel reports whether a line ends a section that a label began. Such a section
// holds only what follows the label directly, up to the next paragraph or label.
func (r *sectionReader) endsLabel(line line) bool {
	anotherLabel := line.isLabel() && !line.inList
	if !line.startsParagraph && !anotherLabel {
		return false
	}
	return r.current().hasText && !continuation.MatchString(line.Text)
}

// current returns the innermost open section.
func (r *sectionReader) current() *openSection { return &r.open[len(r.open)-1] }

// begin opens a section, after ending those that its heading or label ends.
func (r *sectionReader) begin(named section, level int) {
	r.endFrom(level)
	r.open = append(r.open, openSection{section: named, level: level})
}

// endFrom ends the open sections of a level, and those of the levels below it.
func (r *sectionReader) endFrom(level int) {
	for r.current().level >= level {
		r.open = r.open[:len(r.open)-1]
	}
}

// takeValue files a line such as "Difficulty: easy" or "Blocks: none" as metadata,
// and reports whether it did. A line without a valid value, such as "Agent: cannot
// see the queue", is left to be part of the story.
func (r *sectionReader) takeValue(named section, candidate line) bool {
	// A box before the label does not make the value an option that was left unticked.
	candidate.Box = false
	alone := sections{values: map[section][]line{named: {candidate}}}
	if alone.metadata().isEmpty() && !emptyValue.MatchString(candidate.value()) {
		return false
	}
	r.values[named] = append(r.values[named], candidate)
	return true
}

// add puts a line in the innermost open section.
func (r *sectionReader) add(line line) {
	current := r.current()
	if line.Text != "" {
		current.hasText = true
	}
	switch current.section {
	case descriptionSection:
		r.description = append(r.description, line.raw)
	case acceptanceSection:
		r.acceptance = append(r.acceptance, line.raw)
	default:
		r.values[current.section] = append(r.values[current.section], line)
	}
}

// dropBlankField takes the heading of an issue form's blank field off the end of
// the description, with the empty lines after it.
func (r *sectionReader) dropBlankField() {
	kept := len(r.description)
	for kept > 0 && r.description[kept-1] == "" {
		kept--
	}
	endsWithHeading := kept > 0 && strings.HasPrefix(r.description[kept-1], "### ")
	if endsWithHeading && r.current().section == descriptionSection {
		kept--
	}
	r.description = r.description[:kept]
}
