// Package testbed runs the real programs that pointbot works with, on loopback,
// for the tests and the demo: Gitea, Ollama, PostgreSQL and pointbot itself. It
// installs what is missing, and has a scripted Ollama for injected faults.
//
// The Start functions take a context and return errors. The functions that take
// a testing.TB fail the test instead, and clean up after it. Whatever is still
// running when this process ends, however it ends, is killed and its folder
// removed, so a package needs no TestMain.
//
// It runs on Linux and macOS.
package testbed
