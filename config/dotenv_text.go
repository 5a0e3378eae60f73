package config

import (
	"regexp"
	"strings"

	"github.com/joho/godotenv"
)

var (
	// needsNoQuotes matches a value that a .env file can hold without quotes, such as "acme/shop,SHOP".
	needsNoQuotes = regexp.MustCompile(`^[\w@%+=:,./-]*$`)
	// commentStart matches where a comment may start after a value, as in "A=1  # why".
	commentStart = regexp.MustCompile(`[ \t]+#`)
)

// assignment returns the line of a .env file that sets a variable, without a line break.
func assignment(name, value string) string {
	if needsNoQuotes.MatchString(value) {
		return name + "=" + value
	}
	return name + "='" + value + "'"
}

// canStore reports whether a value is read back unchanged from its line in a .env file.
func canStore(name, value string) bool {
	if strings.ContainsAny(value, "'\r\n") {
		return false
	}
	read, err := godotenv.Unmarshal(assignment(name, value))
	return err == nil && read[name] == value
}

// withValue returns the text of a .env file with a variable set to a value. It
// rewrites each statement that sets the variable, and adds one at the end if
// there is none.
func withValue(text, name, value string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	var (
		out strings.Builder
		// statement gathers the lines of one statement. It has several if a quoted value does.
		statement string
		replaced  bool
	)
	for line := range strings.Lines(text) {
		statement += line
		values, err := godotenv.Unmarshal(statement)
		if err != nil {
			continue // A quoted value continues in the next line.
		}
		if old, sets := values[name]; sets {
			if strings.HasPrefix(statement, "export ") {
				out.WriteString("export ")
			}
			statement = assignment(name, value) + trailingComment(statement, name, old) + newline
			replaced = true
		}
		out.WriteString(statement)
		statement = ""
	}
	if replaced {
		out.WriteString(statement)
		return out.String()
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	return text + assignment(name, value) + newline
}

// trailingComment returns the comment that ends a statement, with the spaces before
// it. A "#" starts the comment only if the text before it sets the whole value;
// otherwise it is inside quotes.
func trailingComment(statement, name, value string) string {
	for _, match := range commentStart.FindAllStringIndex(statement, -1) {
		start := match[0]
		before, err := godotenv.Unmarshal(statement[:start])
		if err == nil && before[name] == value {
			return strings.TrimRight(statement[start:], "\r\n")
		}
	}
	return ""
}
