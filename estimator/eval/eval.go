// Package eval replays a team's history to show how well its points can be
// estimated, and makes the seeded data sets that studies compare on.
package eval
