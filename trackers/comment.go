package trackers

// Comment is the bot's comment, free of any tracker's markup. All text in it
// may come from users or models: an adapter renders it so that it stays text,
// and cannot ping, cross-reference, close or start a command.
type Comment struct {
	Body []Block
	// Folded is shown on request, under the title Fold. A tracker that cannot
	// fold text leaves both out.
	Fold   string
	Folded []Block
	// Footer is a last line, in small print.
	Footer []Span
	// Marker is kept out of sight and comes back as Note.Marker. It is
	// URL-safe base64.
	Marker string
}

// Block is a paragraph, or one item of a list.
type Block struct {
	Item  bool
	Spans []Span
}

// Span is a run of text on one line; line breaks in it are shown as spaces.
type Span struct {
	Text  string
	Style Style
	// URL makes the span a link that does not notify or cross-reference its
	// target.
	URL string
}

// Style is the look of a Span.
type Style int

// The styles.
const (
	Plain Style = iota
	Strong
	Code
)
