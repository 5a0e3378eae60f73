package main

import (
	"testing"

	"github.com/alecthomas/kong"

	"pointbot/config"
	"pointbot/internal/test/testbed"
)

func TestEachKindOfTrackerHasItsSettings(t *testing.T) {
	for _, kind := range kinds {
		loaded, err := config.Load([]string{
			kind.Variable("URL") + "=https://tracker.example.com",
			kind.Variable("TOKEN") + "=token",
			kind.Variable("WEBHOOK_SECRET") + "=secret",
		}, "")
		testbed.Check(t, err)
		got := loaded.Connection(kind.Kind)
		if got.URL != "https://tracker.example.com" || got.Token != "token" || got.WebhookSecret != "secret" {
			t.Errorf("%s: got %+v", kind.Name, got)
		}
	}
}

func TestAnAdministratorsTokenGoesToItsOwnTrackerOnly(t *testing.T) {
	for _, kind := range kinds {
		var flags adminFlags
		_, err := kong.Must(&flags).Parse([]string{kind.adminTokenFlag(), "for-one-tracker"})
		testbed.Check(t, err)
		accounts := flags.accounts()
		for _, other := range kinds {
			hasToken := accounts[other.Name].token == "for-one-tracker"
			if hasToken != (other.Name == kind.Name) {
				t.Errorf("with %s, %s has the account %+v", kind.adminTokenFlag(), other.Name, accounts[other.Name])
			}
		}
	}
}
