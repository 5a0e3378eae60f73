package bot

import (
	"context"
	"fmt"
	"io"

	"pointbot/bot/internal/report"
)

// WriteReport writes the dashboard's figures for a project, or for all if its name
// is empty, as "markdown", "json" or "csv". It needs no tracker and calls no model.
func (b *Bot) WriteReport(ctx context.Context, w io.Writer, project, format string) error {
	figures, err := b.reporter().Report(ctx, project)
	if err != nil {
		return err
	}
	switch format {
	case "markdown":
		return figures.WriteMarkdown(w)
	case "json":
		return figures.WriteJSON(w)
	case "csv":
		return figures.WriteCSV(w)
	default:
		return fmt.Errorf("%q is not a format: use markdown, json or csv", format)
	}
}

func (b *Bot) reporter() report.Reporter {
	return report.Reporter{Store: b.parts.Store, Projects: b.parts.Projects, History: b.parts.History}
}
