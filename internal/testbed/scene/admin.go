package scene

// FormerBot is the bot's first account, after Admin.SwitchBot.
const FormerBot Role = "former-bot"

// Admin is a Scene in which a test can also act as the tracker's administrator.
type Admin interface {
	Scene
	// SetAccess takes away the bot's right to read the project's issues, or
	// gives it back. Webhooks are sent either way.
	SetAccess(granted bool)
	// SetNotFound makes a proxy answer 404 to all the bot's requests, or stop
	// doing so. Webhooks are sent either way.
	SetNotFound(on bool)
	// RenameProject gives the project another name, which Project then returns.
	RenameProject()
	// SwitchBot moves the bot to a second account with the same rights. Env and
	// the role Bot then stand for that account, and FormerBot for the first.
	SwitchBot()
}
