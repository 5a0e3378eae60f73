package web

import (
	"errors"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"
)

// The largest body that a webhook or a request to the API may have.
const (
	maxBodyMiB   = 5
	maxBodyBytes = maxBodyMiB << 20
)

// readBody returns a request's body. It fails if the body is over maxBodyBytes, or breaks off.
func readBody(c echo.Context) ([]byte, error) {
	if c.Request().ContentLength > maxBodyBytes {
		return nil, &http.MaxBytesError{Limit: maxBodyBytes}
	}
	return io.ReadAll(http.MaxBytesReader(c.Response().Writer, c.Request().Body, maxBodyBytes))
}

// bodyErrorStatus returns the HTTP status for an error from readBody.
func bodyErrorStatus(err error) int {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge
	}
	return http.StatusBadRequest
}
