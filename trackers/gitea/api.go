package gitea

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

const (
	requestTimeout = 30 * time.Second
)

// errMoved is a redirect. It is never followed, because that turns a write
// into a read that reports success.
var errMoved = errors.New("the address has moved")

// api is the way to the server. As a RoundTripper it signs each request and
// turns each refusal into a *trackers.Error.
type api struct {
	url       string
	token     string
	transport http.RoundTripper
}

func newAPI(url, token string) api {
	return api{url: url, token: token, transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute, ForceAttemptHTTP2: true,
	}}
}

func (a api) client() *http.Client {
	return &http.Client{Transport: a, Timeout: requestTimeout}
}

// sdk returns a client for one context, which the SDK keeps in the client.
func (a api) sdk(ctx context.Context) *sdk.Client {
	// With the version check off, NewClient makes no request and cannot fail.
	client, _ := sdk.NewClient(a.url, sdk.SetContext(ctx), sdk.SetHTTPClient(a.client()), sdk.SetGiteaVersion(""))
	return client
}

func (a api) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "token "+a.token)
	request.Header.Set("User-Agent", "pointbot")
	response, err := a.transport.RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	return nil, a.refusal(request, response)
}

func (a api) refusal(request *http.Request, response *http.Response) error {
	call := request.Method + " " + request.URL.Path
	if response.StatusCode < http.StatusBadRequest {
		return fmt.Errorf("%s: %w to %s: the repository was renamed, or GITEA_URL is not Gitea's own address",
			call, errMoved, response.Header.Get("Location"))
	}
	if response.StatusCode == http.StatusUnauthorized {
		return trackers.NewError(response, fmt.Sprintf("GITEA_TOKEN was refused by %s (401). Create one with the scopes "+
			"write:issue, read:repository, read:organization and read:user under Settings > Applications", a.url))
	}
	var body struct {
		Message string `json:"message"`
	}
	// A proxy's page has no message, and the status alone must do.
	_ = json.NewDecoder(io.LimitReader(response.Body, 4096)).Decode(&body)
	reason := strings.ReplaceAll(body.Message, a.token, "[secret]")
	return trackers.NewError(response, strings.TrimSuffix(fmt.Sprintf("Gitea answered %s to %s: %s", response.Status, call, reason), ": "))
}

// get is for the calls whose replies the SDK cannot read, and for lists.
func get[T any](ctx context.Context, a api, path string) (T, http.Header, error) {
	var reply T
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.url+"/api/v1"+path, nil)
	if err != nil {
		return reply, nil, err
	}
	response, err := a.client().Do(request)
	if err != nil {
		return reply, nil, plain(err)
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&reply)
	return reply, response.Header, err
}

// repoPath returns the API's path of a repository.
func repoPath(project trackers.Project) string {
	owner, repo := split(project.Name)
	return "/repos/" + url.PathEscape(owner) + "/" + url.PathEscape(repo)
}

// orgPath returns the API's path of a repository's owner, as an organisation.
func orgPath(project trackers.Project) string {
	owner, _ := split(project.Name)
	return "/orgs/" + url.PathEscape(owner)
}

// plain takes a refusal out of the URL that net/http wraps around it.
func plain(err error) error {
	if refusal, ok := errors.AsType[*trackers.Error](err); ok {
		return refusal
	}
	return err
}

// denied reports whether asking again would get the same refusal.
func denied(err error) bool {
	return errors.Is(err, trackers.ErrRefused) || errors.Is(err, trackers.ErrNotFound)
}
