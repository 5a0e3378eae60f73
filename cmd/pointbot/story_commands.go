package main

type storyCommands struct{}
