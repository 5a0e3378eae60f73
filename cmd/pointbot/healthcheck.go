package main

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const healthcheckTimeout = 5 * time.Second

type healthcheckCommand struct{}

func (healthcheckCommand) Help() string {
	return `Asks /healthz at POINTBOT_ADDR. It is for containers that have no other HTTP client.

Example:

	pointbot healthcheck`
}

func (healthcheckCommand) Run(ctx context.Context, s settings) error {
	ctx, cancel := context.WithTimeout(ctx, healthcheckTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.Addr+"/healthz", nil)
	if err != nil {
		return err
	}
	// An address such as ":8080" or "0.0.0.0:8080" reaches this machine. A zero
	// Transport ignores HTTP_PROXY.
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("/healthz answered %s", response.Status)
	}
	return nil
}
