package bot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"pointbot/bot/internal/web"
	"pointbot/internal/plumbing/table"
)

// AddLink creates a link that gives whoever opens it a role in one project, for a
// number of days, and returns its address. The role is "view", "vote" or "lead".
func (b *Bot) AddLink(ctx context.Context, name, role string, days int) (string, error) {
	if b.options.URL == "" {
		return "", errors.New("a link needs POINTBOT_URL: " +
			"set it to the bot's address in a browser, such as https://pointbot.example.com")
	}
	project, err := b.findStored(ctx, name)
	if err != nil {
		return "", fmt.Errorf("%w: run pointbot import first", err)
	}
	return web.AddLink(ctx, b.parts.Store, b.baseURL(), project.Key(), role, days)
}

// WriteLinks writes a Markdown table of the links that have not expired or been
// revoked: those of one project, or of all if name is empty.
func (b *Bot) WriteLinks(ctx context.Context, w io.Writer, name string) error {
	links, err := b.parts.Store.Links(ctx)
	if err != nil {
		return err
	}
	rows := [][]string{{"ID", "Project", "Role", "Expires"}}
	for _, link := range links {
		project := b.parts.Projects.Get(link.Project).Name
		if name == "" || strings.EqualFold(name, project) {
			rows = append(rows, []string{link.ID, project, link.Role, link.Expires.Format("2006-01-02 15:04 UTC")})
		}
	}
	_, err = io.WriteString(w, table.Markdown(rows))
	return err
}

// RevokeLink makes a link stop working, also for those who have already opened it.
func (b *Bot) RevokeLink(ctx context.Context, id string) error {
	revoked, err := b.parts.Store.RevokeLink(ctx, id)
	if err != nil {
		return err
	}
	if !revoked {
		return fmt.Errorf("there is no link with the id %q: see pointbot link --list", id)
	}
	return nil
}
