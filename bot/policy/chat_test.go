package policy_test

import (
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pointbot/bot/policy"
)

const (
	slackHook      = "https://hooks.example.com/services/T0/B0/hush"
	mattermostHook = "http://chat.example.com:8065/hooks/hush?team=core&via=a;b=c"
)

func TestAProjectHasItsOwnChatWebhook(t *testing.T) {
	const exceptions = "acme/* = " + mattermostHook + ", acme/data=None,SHOP="
	for _, test := range []struct{ setting, project, want string }{
		{slackHook + "," + exceptions, "WEB", slackHook},
		{slackHook + "," + exceptions, "acme/shop", mattermostHook},
		{slackHook + "," + exceptions, "acme/data", ""},
		{slackHook + "," + exceptions, "SHOP", ""},
		{exceptions, "WEB", ""},
		{mattermostHook, "WEB", mattermostHook},
		{"none,WEB=" + slackHook, "WEB", slackHook},
		{"none", "WEB", ""},
	} {
		got := policyOf(t, "NOTIFY="+test.setting).For(test.project).Notify
		if got.Address() != test.want || got.IsSet() != (test.want != "") {
			t.Errorf("%q gives %s %q, want %q", test.setting, test.project, got.Address(), test.want)
		}
	}
}

func TestAMistypedChatWebhookIsRefusedWithoutBeingQuoted(t *testing.T) {
	for setting, want := range map[string]string{
		"chat.example.com/hooks/hush":           "entry 1",
		"chat.example.com/hooks/hush?key=":      "entry 1",
		"htps://chat.example.com/hush?key=none": "entry 1",
		"https:/chat.example.com/hooks/hush":    "entry 1",
		"https://chat.example.com:hush/hooks":   "entry 1",
		"https://chat.example.com/hooks/%hush":  "entry 1",
		"xoxb-hush":                             "entry 1",
		slackHook + " SHOP=none":                "entry 1",
		slackHook + ";SHOP=none":                "commas",
		slackHook + ";SHOP=" + slackHook:        "commas",
		slackHook + ",SHOP=hush":                "entry 2",
		slackHook + ",SHOP:" + slackHook:        "entry 2",
		slackHook + ",acme/[=" + slackHook:      "entry 2",
		slackHook + "," + mattermostHook:        "two default",
	} {
		err := set(&policy.Policy{}, "NOTIFY="+setting)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", setting, err)
			continue
		}
		if strings.Contains(err.Error(), "hush") || strings.Contains(err.Error(), "example") {
			t.Errorf("%q is quoted in %v", setting, err)
		}
	}
}

func TestAChatWebhookIsNeverPrinted(t *testing.T) {
	p := policyOf(t, "NOTIFY="+slackHook+",SHOP="+mattermostHook)
	settings := p.For("SHOP")
	inUnexportedField := struct{ settings policy.Settings }{settings}
	var printed strings.Builder
	for _, value := range []any{p, &p, p.Notify, settings, settings.Notify, inUnexportedField} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
			fmt.Fprintf(&printed, verb, value)
		}
		slog.New(slog.NewTextHandler(&printed, nil)).Info("settings", "value", value)
		slog.New(slog.NewJSONHandler(&printed, nil)).Info("settings", "value", value)
	}
	if strings.Contains(printed.String(), "hush") || strings.Contains(printed.String(), "example.com") {
		t.Errorf("an address was printed: %s", &printed)
	}
}

func TestAChatWebhooksAddressIsKeptAsItIs(t *testing.T) {
	address := rapid.StringMatching(`https?://[a-z]{1,9}(:[1-9]{2,4})?/[A-Za-z0-9/_-]{0,20}(\?[a-z=&?:/*]{0,20})?`)
	rapid.Check(t, func(t *rapid.T) {
		usual, own := address.Draw(t, "default"), address.Draw(t, "exception")
		rules := rapid.Permutation([]string{usual, "acme/*=" + own, "SHOP=none"}).Draw(t, "order")
		var p policy.Policy
		read(t, &p.Notify, strings.Join(rules, rapid.SampledFrom([]string{",", " , ", "\r\n"}).Draw(t, "between")))
		for project, want := range map[string]string{"WEB": usual, "acme/shop": own, "SHOP": ""} {
			if got := p.For(project).Notify.Address(); got != want {
				t.Fatalf("%s gets %q, want %q", project, got, want)
			}
		}
	})
}

func FuzzChatWebhooks(f *testing.F) {
	f.Add(slackHook + ",SHOP=" + mattermostHook)
	f.Add("htps://chat.example.com/hush?a=")
	f.Fuzz(func(t *testing.T, text string) {
		var p policy.Policy
		if err := p.Notify.UnmarshalText([]byte(text)); err != nil {
			if strings.Contains(err.Error(), "hush") {
				t.Fatalf("%q is quoted in %v", text, err)
			}
			return
		}
		webhook := p.For("SHOP").Notify
		address, err := url.Parse(webhook.Address())
		if webhook.IsSet() && (err != nil || address.Host == "") {
			t.Fatalf("%q gives the address %q", text, webhook.Address())
		}
	})
}
