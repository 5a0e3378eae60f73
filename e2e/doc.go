// Package e2e tests the built binary from outside, against real Gitea, real
// Ollama and real PostgreSQL, and the stand-ins for Jira and a faulty model.
package e2e
