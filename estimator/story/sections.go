package story

import (
	"regexp"
	"strings"
	"unicode"

	"pointbot/internal/plumbing/words"
)

type section int

const (
	noSection section = iota
	descriptionSection
	acceptanceSection
	contextSection
	difficultySection
	agentSection
	blocksSection
	blockedBySection
)

var sectionNames = regexp.MustCompile(`^(?:` +
	`(description|summary|user story)|` +
	`(acceptance(?: criteria| criterion| tests?)?|ac|definition of done|done when|success criteria)|` +
	`(context (?:estimate|estimation|size|budget)|estimated (?:context|tokens)|token (?:estimate|budget))|` +
	`((?:estimated )?difficulty(?: level)?)|` +
	`((?:(?:recommended|assigned|suggested) )?agent(?: assignment| recommendation)?|recommended model)|` +
	`(` + blocksWords + `)|` +
	`(dependenc(?:y|ies)|blockers|` + blockedByWords + `))$`)

var (
	aside    = regexp.MustCompile(`\(.*\)`)
	relation = regexp.MustCompile(`(?i)^(?:` + blocksWords + `|` + blockedByWords + `)\s+#\d`)
)

// sectionNamed ignores letter case, numbering, emoji and a remark in brackets.
func sectionNamed(label string) section {
	const longest = 80
	if len(label) > longest {
		return noSection
	}
	label = aside.ReplaceAllString(strings.ToLower(label), "")
	label = strings.TrimLeftFunc(label, isNoLetter)
	if words.HeadsCriteria(label) {
		return acceptanceSection
	}
	parts := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	match := sectionNames.FindStringSubmatch(strings.Join(parts, " "))
	for i := 1; i < len(match); i++ {
		if match[i] != "" {
			return section(i)
		}
	}
	return noSection
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// sections holds a body's lines, each where it belongs.
type sections struct {
	description, acceptance []string
	values                  map[section][]line
}

// Bold lines and "Label:" lines rank below the six levels of heading.
const labelLevel = 7

// scope is an open section.
type scope struct {
	section section
	level   int
	filled  bool
}

type sectionReader struct {
	sections
	// open holds the sections that the next line lies in, innermost last.
	open []scope
}

func readSections(body string) sections {
	reader := sectionReader{sections: sections{values: map[section][]line{}}, open: []scope{{section: descriptionSection}}}
	lines := readLines(body)
	for i, line := range lines {
		switch {
		case i > 0 && lines[i-1].heading > 0 && line.raw != "" && strings.Trim(line.raw, "=- ") == "":
			// A heading's underline.
		case line.Text == "No response":
			reader.dropEmptyField()
		default:
			reader.read(line)
		}
	}
	return reader.sections
}

func (r *sectionReader) current() *scope { return &r.open[len(r.open)-1] }

func (r *sectionReader) closeTo(level int) {
	for r.current().level >= level {
		r.open = r.open[:len(r.open)-1]
	}
}

func (r *sectionReader) read(line line) {
	label, value, labelled := strings.Cut(line.Text, ":")
	value = strings.TrimSpace(value)
	level := line.heading
	if level == 0 && value == "" && (labelled || line.Bold) && !line.Box {
		level = labelLevel
	}
	named := noSection
	if (level > 0 || labelled || line.opens) && strings.Contains(line.Prose, ":") == labelled {
		named = sectionNamed(label)
	}
	switch {
	case named != noSection && value == "":
		if level == 0 {
			level = labelLevel
		}
		r.closeTo(level)
		r.open = append(r.open, scope{section: named, level: level})
	case named > acceptanceSection && r.takeValue(named, line):
	case named == acceptanceSection || named == descriptionSection && !line.listed:
		r.closeTo(labelLevel)
		r.open = append(r.open, scope{section: named, level: labelLevel})
		_, line.raw, _ = strings.Cut(line.raw, ":")
		line.raw = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(line.raw, "**"), "__"), " ")
		r.add(line)
	case relation.MatchString(line.Prose):
		r.values[blockedBySection] = append(r.values[blockedBySection], line)
	default:
		if line.heading > 0 {
			r.closeTo(level)
		} else if (line.opens || level > 0 && !line.listed) && r.current().filled && !sequel.MatchString(line.Text) {
			// A label holds only what follows it directly.
			r.closeTo(labelLevel)
		}
		r.add(line)
	}
}

// sequel finds a paragraph that goes on with the criteria or the sum above it.
var sequel = regexp.MustCompile(`(?i)^(scenario|given|when|then|and|total)\b`)

// takeValue takes a line such as "Difficulty: easy" if it holds a value. One
// that does not, such as "Agent: cannot see the queue", is part of the story.
func (r *sectionReader) takeValue(named section, read line) bool {
	_, value, _ := strings.Cut(read.Text, ":")
	read.Box = false
	found := sections{values: map[section][]line{named: {read}}}.metadata()
	if found.EstimatedContext == 0 && found.Difficulty == "" && found.AssignedAgent == "" &&
		len(found.Blocks)+len(found.BlockedBy) == 0 && !nothing.MatchString(value) {
		return false
	}
	r.values[named] = append(r.values[named], read)
	return true
}

var nothing = regexp.MustCompile(`(?i)^\W*(none|nothing|n/?a|tbd)?\W*$`)

func (r *sectionReader) add(line line) {
	in := r.current()
	in.filled = in.filled || line.Text != ""
	switch in.section {
	case descriptionSection:
		r.description = append(r.description, line.raw)
	case acceptanceSection:
		r.acceptance = append(r.acceptance, line.raw)
	default:
		r.values[in.section] = append(r.values[in.section], line)
	}
}

// dropEmptyField drops the heading of an issue form's field that was left blank.
func (r *sectionReader) dropEmptyField() {
	last := len(r.description) - 1
	for last >= 0 && r.description[last] == "" {
		last--
	}
	if last >= 0 && r.current().section == descriptionSection && strings.HasPrefix(r.description[last], "### ") {
		r.description = r.description[:last]
	} else {
		r.description = r.description[:last+1]
	}
}
