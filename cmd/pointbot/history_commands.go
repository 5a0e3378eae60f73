package main

type historyCommands struct {
	Eval    evalCommand    `cmd:"" help:"Replay a history, and score the estimates beside the team's median."`
	Dataset datasetCommand `cmd:"" help:"Make and verify the seeded evaluation subsets."`
}
