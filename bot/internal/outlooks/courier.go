package outlooks

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"pointbot/bot/internal/chat"
	"pointbot/bot/internal/metrics"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/retry"
	"pointbot/bot/internal/store"
)

const (
	// claimLife is how long a message stays with a process that may have been killed. It outlasts any post.
	claimLife = chat.Timeout + 10*time.Second
	// postGrace is how long a post may go on after a shutdown begins. One that is cut short may be made twice.
	postGrace = 3 * time.Second
	// postsAtOnce limits how many channels are posted to at the same time.
	postsAtOnce = 8
	// staleAfter is the delay from which a message says when it was written.
	staleAfter = 12 * time.Hour
	// dropAfter is the age from which a message without a channel is dropped. Until then it is left for a process with
	// other settings, as during the rolling restart that turns messages on.
	dropAfter = 15 * time.Minute
)

// Courier posts the stored messages. Several processes may do so at once.
type Courier struct {
	Store    *store.Store
	Projects *projects.Directory
	Metrics  *metrics.Metrics
	Log      *slog.Logger
}

// RetryRefused makes the refused messages due. It is for the start of a process, which may have a new address.
func (c *Courier) RetryRefused(ctx context.Context) error {
	return c.Store.RetryRefusedMessages(ctx, c.Store.Now().Add(claimLife))
}

// Deliver posts the next message of each channel, if that is due. It returns how many it tried. Slack takes one message
// a second for a channel, so that is how often it is meant to be called. It fails only if the database does.
func (c *Courier) Deliver(ctx context.Context) (int, error) {
	waiting, err := c.Store.Messages(ctx)
	if err != nil {
		return 0, err
	}
	c.Metrics.MessagesWaiting.Set(float64(len(waiting)))
	if len(c.nextMessages(waiting)) == 0 {
		return 0, nil
	}
	// Another process may have made a message about a project that this one has not read yet.
	if _, err := c.Projects.Refresh(ctx); err != nil {
		return 0, err
	}
	due := slices.DeleteFunc(c.nextMessages(waiting), c.isLeftForOthers)
	var posts errgroup.Group
	posts.SetLimit(postsAtOnce)
	for _, message := range due {
		posts.Go(func() error { return c.deliver(ctx, message) })
	}
	return len(due), posts.Wait()
}

// nextMessages returns the oldest message of each channel, if it is due. A refused one holds up only those of its own
// topic, in case the fault is its own. It also returns the due messages that have no channel.
func (c *Courier) nextMessages(waiting []store.Message) []store.Message {
	var due []store.Message
	hasNext := map[string]bool{}
	isHeldUp := map[string]bool{}
	for _, message := range waiting {
		channel := c.channelFor(message)
		isDue := !message.PostAt.After(c.Store.Now())
		switch {
		case channel == "":
			if isDue {
				due = append(due, message)
			}
		case hasNext[channel] || isHeldUp[message.Topic]:
		case isDue:
			due = append(due, message)
			hasNext[channel] = true
		case message.IsRefused:
			isHeldUp[message.Topic] = true
		default:
			hasNext[channel] = true
		}
	}
	return due
}

// channelFor returns the address that a message goes to. It is "" unless all projects whose figures the message gives
// still have that address.
func (c *Courier) channelFor(message store.Message) string {
	channel := channelOf(c.Projects.Get(message.Project))
	goesElsewhere := func(source store.Key) bool { return channelOf(c.Projects.Get(source)) != channel }
	if len(message.Sources) == 0 || slices.ContainsFunc(message.Sources, goesElsewhere) {
		return ""
	}
	return channel
}

func (c *Courier) isLeftForOthers(message store.Message) bool {
	return c.channelFor(message) == "" && c.Store.Now().Sub(message.Created) < dropAfter
}

func (c *Courier) deliver(ctx context.Context, listed store.Message) error {
	message, err := c.Store.ClaimMessage(ctx, listed, c.Store.Now().Add(claimLife))
	if errors.Is(err, store.ErrTaken) {
		return nil
	}
	if err != nil {
		return err
	}
	project := c.Projects.Get(message.Project)
	channel := c.channelFor(message)
	isAllowed, err := c.isStillAllowed(ctx, message, channel)
	if err != nil {
		return err
	}
	if !isAllowed {
		c.Log.Info("dropped a chat message that may no longer be sent", "project", project.Name)
		return c.Store.DeleteMessage(ctx, message.ID)
	}

	postErr := post(ctx, channel, c.textOf(message, project))
	// The outcome is stored even during a shutdown, or the next process would post the message again.
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.WriteTimeout)
	defer cancel()
	if failure, hasFailed := errors.AsType[*chat.Error](postErr); hasFailed {
		return c.putOff(ending, message, project, failure)
	}
	c.Metrics.Messages.WithLabelValues("posted").Inc()
	c.Log.Info("posted a chat message", "project", project.Name)
	return c.Store.DeleteMessage(ending, message.ID)
}

// isStillAllowed checks again what may have changed while a message waited: the settings, and an epic's restriction.
func (c *Courier) isStillAllowed(ctx context.Context, message store.Message, channel string) (bool, error) {
	if channel == "" {
		return false, nil
	}
	if message.Issue == "" {
		return true, nil
	}
	return c.Store.MayName(ctx, store.Key{Tracker: message.Project.Tracker, ID: message.Issue})
}

func (c *Courier) textOf(message store.Message, project projects.Project) string {
	if c.Store.Now().Sub(message.Created) < staleAfter {
		return message.Text
	}
	day := message.Created.In(project.Subject().Zone).Format("2 January")
	return fmt.Sprintf("This is from %s, and could not be posted sooner.\n%s", day, message.Text)
}

// post is chat.Post, but goes on for postGrace after ctx has ended.
func post(ctx context.Context, address, text string) error {
	posting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(postGrace, cancel) })
	defer stop()
	return chat.Post(posting, address, text)
}

func (c *Courier) putOff(
	ctx context.Context,
	message store.Message,
	project projects.Project,
	failure *chat.Error,
) error {
	message.Failures++
	message.Failure = failure.Reason
	message.IsRefused = failure.IsRefusal
	wait := max(retry.Message.AfterFailures(message.Failures), min(failure.RetryAfter, retry.LongestRetryAfter))
	if failure.IsRefusal {
		wait = retry.RefusedMessage
		c.Metrics.Messages.WithLabelValues("refused").Inc()
		c.Log.Error("a chat message was refused: check POINTBOT_NOTIFY", "project", project.Name, "error", failure)
	} else {
		c.Metrics.Messages.WithLabelValues("failed").Inc()
		c.Log.Warn("a chat message will be tried again", "project", project.Name, "error", failure, "wait", wait)
	}
	message.PostAt = c.Store.Now().Add(wait)
	return c.Store.PutOffMessage(ctx, message)
}
