package gitea_test

import (
	"bufio"
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

const capturedSecret = "test-secret"

func hookReader(tb testing.TB, secret string) *gitea.Tracker {
	tb.Helper()
	tracker, err := gitea.New(gitea.Options{URL: "http://127.0.0.1:1", Token: "unused", WebhookSecret: secret})
	testbed.Check(tb, err)
	return tracker
}

// delivery reads a webhook that was captured from Gitea 1.25.5.
func delivery(tb testing.TB, name string) (*http.Request, []byte) {
	tb.Helper()
	base := filepath.Join("testdata", "deliveries", name)
	lines, err := os.ReadFile(base + ".headers")
	testbed.Check(tb, err)
	header, err := textproto.NewReader(bufio.NewReader(bytes.NewReader(append(lines, "\n\n"...)))).ReadMIMEHeader()
	testbed.Check(tb, err)
	extension := ".json"
	if strings.Contains(header.Get("Content-Type"), "form") {
		extension = ".form"
	}
	body, err := os.ReadFile(base + extension)
	testbed.Check(tb, err)
	return &http.Request{Header: http.Header(header)}, body
}

func TestEveryCapturedDelivery(t *testing.T) {
	// The first prefix that fits a delivery's name gives its kind.
	kinds := []struct {
		prefix string
		kind   trackers.EventKind
	}{
		{"pull-", ""},
		{"push", ""},
		{"test-delivery", ""},
		{"comment-deleted", trackers.Changed},
		{"comment-", trackers.Commented},
		{"issue-opened", trackers.Opened},
		{"opened-with-assignee-2", trackers.Opened},
		{"issue-assigned", trackers.Assigned},
		{"opened-with-assignee-1", trackers.Assigned},
		{"issue-deleted", trackers.Deleted},
		{"", trackers.Changed},
	}
	files, err := filepath.Glob("testdata/deliveries/*.headers")
	if err != nil || len(files) == 0 {
		t.Fatal("no deliveries", err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".headers")
		request, body := delivery(t, name)
		if _, err := hookReader(t, "another").Event(request, body); !errors.Is(err, trackers.ErrUnsigned) {
			t.Errorf("%s under another secret: %v", name, err)
		}
		event, err := hookReader(t, capturedSecret).Event(request, body)
		if strings.HasSuffix(name, "unsigned") {
			if !errors.Is(err, trackers.ErrUnsigned) {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		i := 0
		for !strings.HasPrefix(name, kinds[i].prefix) {
			i++
		}
		namesIssue := event.Project.Name != "" && strings.HasPrefix(event.IssueID, event.Project.ID+"/")
		complete := namesIssue && event.Delivery != "" && !event.At.IsZero()
		wantEdited := strings.HasPrefix(name, "comment-edited")
		if event.Kind != kinds[i].kind || complete != (event.Kind != "") || event.Note.Edited != wantEdited {
			t.Errorf("%s gave %+v", name, event)
		}
	}
}

func TestACommentBringsItsTextAndRights(t *testing.T) {
	event, err := hookReader(t, capturedSecret).Event(delivery(t, "comment-created-estimate"))
	testbed.Check(t, err)
	if note := event.Note; note.ID != "14" || note.Body != "/estimate" || note.Author.Login != "maintainer" ||
		event.Rights != trackers.CodeWriter || event.IssueID != "1/1" || event.Project.Public {
		t.Fatalf("got %+v", event)
	}
	_, err = hookReader(t, "").Event(delivery(t, "issue-opened-unsigned"))
	if !errors.Is(err, trackers.ErrNoWebhooks) {
		t.Fatalf("without a secret: %v", err)
	}
}

func FuzzEvent(f *testing.F) {
	_, body := delivery(f, "comment-created")
	for _, seed := range []string{
		string(body),
		"{",
		"null",
		`{"issue":{"number":1},"repository":{"id":1}}`,
		strings.Repeat("[", 20000),
	} {
		f.Add([]byte(seed))
	}
	tracker := hookReader(f, capturedSecret)
	f.Fuzz(func(t *testing.T, body []byte) {
		mac := hmac.New(sha256.New, []byte(capturedSecret))
		mac.Write(body)
		header := http.Header{
			"X-Gitea-Event":     {"issue_comment"},
			"X-Gitea-Signature": {hex.EncodeToString(mac.Sum(nil))},
		}
		event, err := tracker.Event(&http.Request{Header: header}, body)
		unexpectedError := err != nil && !errors.Is(err, trackers.ErrMalformed)
		if unexpectedError || (event.Kind == "") != (event.IssueID == "") {
			t.Fatalf("got %+v, %v", event, err)
		}
	})
}
