package main

type botCommands struct{}
