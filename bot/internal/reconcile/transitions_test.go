package reconcile

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// concern is one of the tables in docs/architecture.md.
type concern struct {
	// name says which of the table's states a board is in.
	name func(*board) string
	// reach puts a new board into each state.
	reach       map[string]func(*board)
	transitions []transition
}

// transition is one row of such a table.
type transition struct {
	from, fact, rule, to string
	happen               func(*board)
}

var modelDown = estimator.Estimate{Fallback: true, Failure: estimator.Failure{Cause: "it is down", Passing: true}}

func personSets(value string) func(*board) {
	return func(b *board) {
		b.add(editor, label(value))
		b.observe()
	}
}

func personRemoves(value string) func(*board) {
	return func(b *board) {
		b.remove(editor, label(value))
		b.observe()
	}
}

func says(text string) func(*board) { return func(b *board) { b.say(text) } }

func then(steps ...func(*board)) func(*board) {
	return func(b *board) {
		for _, step := range steps {
			step(b)
		}
	}
}

func guesses(b *board)   { b.guess(3) }
func estimates(b *board) { b.estimate(5) }
func answers(b *board)   { b.keep(estimator.Estimate{Points: 5}) }
func fails(b *board)     { b.keep(modelDown) }

func inMode(mode policy.Mode) func(*board) { return func(b *board) { b.setting.Mode = mode } }

func losesDatabase(b *board) {
	b.state = State{}
	b.observe()
}

func deletesComment(b *board) {
	b.issue.Notes = nil
	b.observe()
}

func decides(b *board) { b.state, _ = b.state.Decide(b.reading, b.now) }

var whosePoints = concern{
	name: func(b *board) string {
		team, chosen := b.state.choice(b.reading)
		_, emptied := b.state.ledger.Off[trackers.PointsLabel]
		switch {
		case team.Source == inDoubt:
			return "In doubt"
		case chosen:
			return "The team's"
		case emptied:
			return "Removed"
		case len(b.state.ledger.Own) > 0:
			return "The bot's"
		default:
			return "Nobody's"
		}
	},
	reach: map[string]func(*board){
		"Nobody's":   then(),
		"The bot's":  guesses,
		"The team's": personSets("8"),
		"Removed":    then(guesses, personRemoves("3"), (*board).writeMarks),
		"In doubt":   then(guesses, deletesComment, losesDatabase),
	},
	transitions: []transition{
		{"Nobody's", "A change matches the bot's intent.", "Observe", "The bot's", guesses},
		{"Nobody's", "A person sets points.", "Observe", "The team's", personSets("8")},
		{"The bot's", "A person sets points.", "Observe", "The team's", personSets("8")},
		{"The bot's", "The bot's account sets points with no intent.", "Observe", "The team's", func(b *board) {
			b.add(self, label("8"))
			b.observe()
		}},
		{"The bot's", "A command sets or accepts points.", "RunCommands", "The team's", says("/estimate accept")},
		{"The bot's", "A person removes them.", "Observe", "Removed", personRemoves("3")},
		{"The bot's", "The database is lost.", "Observe", "The bot's", losesDatabase},
		{
			"The bot's",
			"The database and the comment are lost.",
			"Observe",
			"In doubt",
			then(deletesComment, losesDatabase),
		},
		{"The team's", "A write of the bot's displaces them.", "Observe", "The team's", func(b *board) {
			writes := Writes{Add: []trackers.Mark{label("5")}}
			b.state = b.state.Intend(writes)
			b.apply(writes)
			b.observe()
		}},
		{"The team's", "A person removes them.", "Observe", "Removed", personRemoves("8")},
		{"Removed", "A new estimate is made.", "AdoptEstimate", "Removed", guesses},
		{"Removed", "Someone sends `/estimate`.", "RunCommands", "Nobody's", says("/estimate")},
		{"In doubt", "A person sets points.", "Observe", "The team's", personSets("8")},
	},
}

var theEstimate = concern{
	name: func(b *board) string {
		estimate := b.state.estimate
		switch {
		case estimate.New != nil:
			return "New"
		case b.state.NeedsEstimate(b.reading, b.now) && !estimate.Redo.At.After(b.now):
			return "Needed"
		case !estimate.Redo.At.IsZero():
			return "Put off"
		case estimate.Shown == estimate.Latest:
			return "Shown"
		default:
			return "Silent"
		}
	},
	reach: map[string]func(*board){
		"Needed":  then(),
		"New":     answers,
		"Silent":  then(inMode(policy.OnRequest), estimates),
		"Shown":   guesses,
		"Put off": then(fails, (*board).adopt),
	},
	transitions: []transition{
		{"Needed", "The estimator answers.", "KeepAnswer", "New", answers},
		{"Needed", "A limit on model calls is reached.", "PutOff", "Put off", func(b *board) {
			b.state = b.state.PutOff(b.now)
		}},
		{"New", "The issue is read again, and the mode writes unasked.", "AdoptEstimate", "Shown", (*board).adopt},
		{
			"New",
			"The issue is read again, in another mode.",
			"AdoptEstimate",
			"Silent",
			then(inMode(policy.Shadow), (*board).adopt),
		},
		{
			"New",
			"The issue is read again, and the model had failed.",
			"AdoptEstimate",
			"Put off",
			then(fails, (*board).adopt),
		},
		{"New", "The issue was closed meanwhile.", "AdoptEstimate", "Needed", func(b *board) {
			b.issue.Closed = true
			b.adopt()
		}},
		{"New", "The story was edited meanwhile.", "AdoptEstimate", "Needed", func(b *board) {
			b.issue.Body = "One row for each order."
			b.adopt()
		}},
		{
			"New",
			"A command asked for another strategy meanwhile.",
			"AdoptEstimate",
			"Needed",
			then(says("/estimate rubric"), (*board).adopt),
		},
		{"Silent", "A command has asked to see it.", "Decide", "Shown", then(says("/estimate explain"), decides)},
		{
			"Silent",
			"The mode is changed to `write`.",
			"Decide",
			"Silent",
			then(inMode(policy.Write), (*board).observe, decides),
		},
		{"Shown", "The story is edited.", "Observe", "Needed", func(b *board) {
			b.issue.Body = "One row for each order."
			b.observe()
		}},
		{"Shown", "Someone sends `/estimate`.", "RunCommands", "Needed", says("/estimate")},
		{"Shown", "A backfill is undone.", "Undo", "Silent", func(b *board) { b.state = b.state.Undo() }},
		{"Put off", "Its time comes.", "Decide", "Needed", func(b *board) {
			b.now = b.now.Add(time.Hour)
			decides(b)
		}},
	},
}

var theComment = concern{
	name: func(b *board) string {
		switch {
		case b.state.comment.NoComment:
			return "Removed"
		case b.state.CommentIsDue(b.reading):
			return "Behind"
		default:
			return "Current"
		}
	},
	reach: map[string]func(*board){
		"Current": guesses,
		"Behind":  estimates,
		"Removed": then(guesses, deletesComment),
	},
	transitions: []transition{
		{"Current", "A new estimate is shown.", "AdoptEstimate", "Behind", estimates},
		{"Current", "A person changes the points.", "Observe", "Behind", personSets("8")},
		{"Current", "The tracker refuses a label or a field.", "WritesRefused", "Behind", func(b *board) {
			b.state = b.state.WritesRefused(Writes{}, "Give the bot the right.")
		}},
		{"Current", "A parent's figures change.", "FollowChildren", "Behind", gainsChild},
		{"Current", "A parent's date moves far.", "FollowDates", "Behind", then(showsDates, dateMoves(30))},
		{"Current", "A parent's date moves a little.", "FollowDates", "Current", then(showsDates, dateMoves(1))},
		{"Current", "The mode is changed.", "Observe", "Current", then(inMode(policy.Suggest), (*board).observe)},
		{"Current", "A person deletes it.", "Observe", "Removed", deletesComment},
		{"Behind", "The write succeeds.", "CommentWritten", "Current", func(b *board) {
			b.state = b.state.CommentWritten("7")
		}},
		{
			"Behind",
			"The response was lost, but the marker is there.",
			"Observe",
			"Current",
			then((*board).postComment, (*board).observe),
		},
		{"Behind", "The mode is `shadow`.", "Mute", "Current", func(b *board) { b.state = b.state.Mute() }},
		{"Removed", "A new estimate is shown.", "AdoptEstimate", "Removed", estimates},
		{"Removed", "Someone sends `/estimate`.", "RunCommands", "Behind", says("/estimate")},
	},
}

var aReply = concern{
	name: func(b *board) string {
		switch {
		case len(b.state.Replies()) > 0:
			return "Ready"
		case len(b.state.waitingReplies()) > 0:
			return "Waiting"
		default:
			return "None"
		}
	},
	reach: map[string]func(*board){
		"None":    then(),
		"Waiting": says("/estimate explain"),
		"Ready":   says("/estimate help"),
	},
	transitions: []transition{
		{
			"None",
			"A command asks for an estimate, an explanation or a split.",
			"RunCommands",
			"Waiting",
			says("/estimate split"),
		},
		{"None", "Any other command is run or refused.", "RunCommands", "Ready", says("/estimate 4")},
		{"None", "A command is addressed to someone else.", "RunCommands", "None", says("@other /estimate 5")},
		{"Waiting", "The issue needs no further call of the estimator.", "ReleaseReplies", "Ready", func(b *board) {
			b.state = b.state.ReleaseReplies(b.reading)
		}},
		{
			"Waiting",
			"A limit on model calls is reached.",
			"PutOff",
			"Ready",
			func(b *board) { b.state = b.state.PutOff(b.now) },
		},
		{
			"Ready",
			"Its words and its thumb are on the issue.",
			"ReplyGiven",
			"None",
			func(b *board) { b.state = b.state.ReplyGiven() },
		},
		{"Ready", "The mode is `shadow`.", "Mute", "None", func(b *board) { b.state = b.state.Mute() }},
	},
}

var aParent = concern{
	name: func(b *board) string {
		switch {
		case !b.state.parent.Is:
			return "No parent"
		case b.state.parent.Follows:
			return "Following"
		default:
			return "Quiet"
		}
	},
	reach: map[string]func(*board){
		"No parent": then(),
		"Quiet":     then(isUpgraded, findsChild),
		"Following": showsProgress,
	},
	transitions: []transition{
		{
			"No parent",
			"It gains a child, and is due in a mode that writes unasked.",
			"FollowChildren",
			"Following",
			gainsChild,
		},
		{"No parent", "It gains a child, and is not due.", "FollowChildren", "Quiet", then(isOld, gainsChild)},
		{
			"No parent",
			"It gains a child in another mode.",
			"FollowChildren",
			"Quiet",
			then(inMode(policy.OnRequest), gainsChild),
		},
		{
			"No parent",
			"The bot finds a child that it had before an upgrade.",
			"ObserveFamily",
			"Quiet",
			then(isUpgraded, findsChild),
		},
		{"Quiet", "The bot finds another such child.", "FollowChildren", "Quiet", findsChild},
		{"Quiet", "A child changes on the tracker.", "FollowChildren", "Following", touchesChild},
		{"Quiet", "The issue changes on the tracker.", "FollowChildren", "Following", isUpdated},
		{"Quiet", "Someone sends `/estimate`.", "FollowChildren", "Following", asksAboutParent},
		{"Following", "The database is lost.", "Observe", "Quiet", then(losesAllRecords, findsChild)},
		{
			"Following",
			"The mode no longer writes unasked.",
			"FollowChildren",
			"Quiet",
			then(inMode(policy.Shadow), touchesChild),
		},
		{"Following", "A backfill is undone.", "Undo", "Quiet", func(b *board) { b.state = b.state.Undo() }},
		{"Following", "It loses its last child.", "ObserveFamily", "No parent", losesChildren},
	},
}

var concerns = map[string]concern{
	"Whose points": whosePoints,
	"The estimate": theEstimate,
	"The comment":  theComment,
	"A reply":      aReply,
	"A parent":     aParent,
}

func TestTransitions(t *testing.T) {
	for heading, c := range concerns {
		for _, row := range c.transitions {
			t.Run(heading+"/"+row.from+"/"+row.fact, func(t *testing.T) {
				b := newBoard()
				c.reach[row.from](b)
				if got := c.name(b); got != row.from {
					t.Fatalf("the test starts in %q", got)
				}
				first := b.state
				before := asJSON(t, first)
				row.happen(b)
				if got := c.name(b); got != row.to {
					t.Errorf("it leads to %q, want %q", got, row.to)
				}
				if diff := cmp.Diff(before, asJSON(t, first)); diff != "" {
					t.Errorf("a rule changed the state that it was called on: %s", diff)
				}
				if _, exists := reflect.TypeFor[State]().MethodByName(row.rule); !exists {
					t.Errorf("there is no rule %s", row.rule)
				}
			})
		}
	}
}

func asJSON(t *testing.T, s State) string {
	data, err := json.Marshal(s.stored())
	testbed.Check(t, err)
	return string(data)
}

func TestTheArchitecturePageHasTheSameTransitions(t *testing.T) {
	page, err := os.ReadFile("../../../docs/architecture.md")
	testbed.Check(t, err)
	for heading, c := range concerns {
		var want []string
		for _, row := range c.transitions {
			want = append(want, "| "+row.from+" | "+row.fact+" | `"+row.rule+"` | "+row.to+" |")
		}
		_, section, _ := strings.Cut(string(page), "\n### "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n#")
		_, table, _ := strings.Cut(section, "|---|---|---|---|\n")
		got := slices.DeleteFunc(
			strings.Split(table, "\n"),
			func(line string) bool { return !strings.HasPrefix(line, "|") },
		)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", heading, diff)
		}
	}
}
