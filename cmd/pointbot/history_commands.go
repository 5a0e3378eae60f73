package main

type historyCommands struct{}
