// Package stored defines what the bot writes as JSON into its database and into the markers of its comments.
//
// Every later release must read what an earlier one stored. So a field may be added here, but no key may be
// renamed or given another meaning. The types hold no rules. The packages that work with the values have types of
// their own, which they are free to change and which say what each field means.
//
// A few fields have types from the public packages, such as trackers.Mark and points.Given. The JSON of those types
// must stay readable in the same way.
package stored
