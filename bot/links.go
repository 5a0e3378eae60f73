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

// AddLink returns an address that gives a role in one project for some days: "view", "vote" or "lead".
func (b *Bot) AddLink(ctx context.Context, name, role string, days int) (string, error) {
	if b.options.URL == "" {
		return "", errors.New("a link needs POINTBOT_URL: set it to the bot's address in a browser, such as https://pointbot.example.com")
	}
	project, err := b.stored(ctx, name)
	if err != nil {
		return "", fmt.Errorf("%w: run pointbot import first", err)
	}
	return web.AddLink(ctx, b.parts.Store, strings.TrimRight(b.options.URL, "/"), project.Key(), role, days)
}

// WriteLinks lists the links that work: those of a project, or all if its name is empty.
func (b *Bot) WriteLinks(ctx context.Context, w io.Writer, name string) error {
	links, err := b.parts.Store.Links(ctx)
	rows := [][]string{{"ID", "Project", "Role", "Expires"}}
	for _, link := range links {
		if project := b.parts.Projects.Get(link.Project).Name; name == "" || strings.EqualFold(name, project) {
			rows = append(rows, []string{link.ID, project, link.Role, link.Expires.Format("2006-01-02 15:04 UTC")})
		}
	}
	if err == nil {
		_, err = io.WriteString(w, table.Markdown(rows))
	}
	return err
}

// RevokeLink ends a link, also for those who have opened it.
func (b *Bot) RevokeLink(ctx context.Context, id string) error {
	revoked, err := b.parts.Store.RevokeLink(ctx, id)
	if err == nil && !revoked {
		return fmt.Errorf("there is no link with the id %q: see pointbot link --list", id)
	}
	return err
}
