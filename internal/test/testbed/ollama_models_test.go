package testbed

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
)

func TestAModelThatCannotBePulledIsReplacedOpenly(t *testing.T) {
	t.Parallel()
	registry := httptest.NewServer(http.NotFoundHandler())
	defer registry.Close()
	var said strings.Builder
	o := *SharedOllama(t)
	o.cache = cache{dir: t.TempDir(), progress: &said}

	got, err := o.GetOr(t.Context(), registry.Listener.Addr().String()+"/library/absent", TestModel)

	if got != TestModel || err != nil || !strings.Contains(said.String(), "could not be pulled") {
		t.Errorf("got %s, %v, saying %q", got, err, said.String())
	}
}

func TestAModelIsPulledOnce(t *testing.T) {
	t.Parallel()
	fake := NewFakeOllama(t, Always("3"))
	fake.SetModels()
	var said strings.Builder
	o := Ollama{
		Client: api.NewClient(&url.URL{Scheme: "http", Host: fake.address}, http.DefaultClient),
		cache:  cache{dir: t.TempDir(), progress: &said},
	}
	for range 2 {
		if got, err := o.GetOr(t.Context(), "wanted", TestModel); got != "wanted" || err != nil {
			t.Fatalf("got %s, %v", got, err)
		}
	}
	if said.String() != "Pulling wanted\n" {
		t.Errorf("said %q", said.String())
	}
}
