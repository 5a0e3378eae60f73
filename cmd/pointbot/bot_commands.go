package main

type botCommands struct {
	Setup       setupCommand       `cmd:"" help:"Connect a tracker: settings, labels, webhook, history and model."`
	Doctor      doctorCommand      `cmd:"" help:"Check an installation, and give the cure for each fault."`
	Serve       serveCommand       `cmd:"" help:"Run the bot."`
	Import      importCommand      `cmd:"" help:"Learn the points that a project already has."`
	Backfill    backfillCommand    `cmd:"" help:"Estimate a project's open issues that have no points."`
	Backup      backupCommand      `cmd:"" help:"Copy the database into a SQLite file."`
	Restore     restoreCommand     `cmd:"" help:"Fill an empty database from a backup."`
	Purge       purgeCommand       `cmd:"" help:"Delete what is stored of a project's issues."`
	Healthcheck healthcheckCommand `cmd:"" help:"Exit with 0 if the bot on this machine is alive."`
}
