package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// These limits are the same as in OpenAI's own SDK.
const (
	gatewayRetries = 2
	// firstGatewayPause doubles with each retry.
	firstGatewayPause = 500 * time.Millisecond
	// A server that asks for a longer pause than longestGatewayPause is not retried.
	longestGatewayPause = 2 * time.Minute
	mostRedirects       = 10
)

// mostResponseBytes is how much of a response is read. It is far more than a reply or a list of models takes.
const mostResponseBytes = 16 << 20

var errRedirect = errors.New("the server redirected the request to another server, or too often")

// gatewaySender is the HTTP client that go-openai is given. It retries transient
// failures, which go-openai does not, and returns a refusal as a statusError.
type gatewaySender struct {
	retries int
	// extraFields are added to the JSON object that is the request's body.
	extraFields map[string]int
}

// Do implements openai.HTTPDoer.
func (s gatewaySender) Do(request *http.Request) (*http.Response, error) {
	body, err := s.body(request)
	if err != nil {
		return nil, err
	}
	for attempt := 0; ; attempt++ {
		response, header, err := sendToGateway(request, body)
		if err == nil {
			return response, nil
		}
		pause := pauseBeforeRetry(header, attempt)
		if attempt == s.retries || !worthRetrying(err, header) || pause > longestGatewayPause {
			return nil, err
		}
		select {
		case <-request.Context().Done():
			return nil, request.Context().Err()
		case <-time.After(pause):
		}
	}
}

// body returns the request's body with the extra fields, or nil if the request has no body.
func (s gatewaySender) body(request *http.Request) ([]byte, error) {
	if request.Body == nil {
		return nil, nil
	}
	// The values stay raw JSON, so that the properties of the schema keep their order.
	var fields map[string]json.RawMessage
	if err := json.NewDecoder(request.Body).Decode(&fields); err != nil {
		return nil, err
	}
	for name, value := range s.extraFields {
		fields[name] = json.RawMessage(strconv.Itoa(value))
	}
	return json.Marshal(fields)
}

// sendToGateway sends the request once, with the given body. If the server
// refuses it, the results are the refusal's header and a statusError.
func sendToGateway(original *http.Request, body []byte) (*http.Response, http.Header, error) {
	ctx := original.Context()
	request, err := http.NewRequestWithContext(ctx, original.Method, original.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header = original.Header
	client := http.Client{CheckRedirect: stayOnServer}
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, mostResponseBytes))
	if err != nil {
		return nil, nil, err
	}
	if response.StatusCode >= http.StatusBadRequest || isErrorObject(answer) {
		return nil, response.Header, statusError{code: response.StatusCode, message: string(answer)}
	}
	response.Body = io.NopCloser(bytes.NewReader(answer))
	return response, nil, nil
}

// stayOnServer refuses a redirect to another server, which would receive the story and perhaps the key.
func stayOnServer(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	sameServer := next.URL.Scheme == first.Scheme && strings.EqualFold(next.URL.Host, first.Host)
	if !sameServer || len(earlier) >= mostRedirects {
		return errRedirect
	}
	return nil
}

// isErrorObject reports whether a body is {"error": …} or {"object": "error", …}. LM Studio and OpenRouter send some
// errors with the status 200.
func isErrorObject(body []byte) bool {
	var fields struct {
		// Error is nil if the field is missing or null.
		Error  *json.RawMessage `json:"error"`
		Object string           `json:"object"`
	}
	if err := json.Unmarshal(body, &fields); err != nil {
		return false
	}
	return fields.Error != nil || fields.Object == "error"
}

// worthRetrying reports whether a failure may be transient. The header is nil if the server did not answer.
func worthRetrying(err error, header http.Header) bool {
	refusal, answered := errors.AsType[statusError](err)
	if !answered {
		return !errors.Is(err, errRedirect)
	}
	if refusal.isOutOfCredit() || refusal.isTooLong() {
		return false
	}
	if advice, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil {
		return advice
	}
	switch refusal.code {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	default:
		return refusal.code >= http.StatusInternalServerError
	}
}

// pauseBeforeRetry returns the pause that the server asked for, or else an exponential back-off with jitter.
func pauseBeforeRetry(header http.Header, attempt int) time.Duration {
	if pause, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return pause
	}
	if pause, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return pause
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	pause := firstGatewayPause << attempt
	return pause - rand.N(pause/4)
}
