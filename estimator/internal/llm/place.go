package llm

import (
	"net"
	"net/url"
	"regexp"
	"strings"
)

// Place is where a model runs.
type Place int

// The places.
const (
	ThisMachine Place = iota
	// OwnNetwork is another machine that looks like the team's own.
	OwnNetwork
	// Hosted is somebody else's service, which may charge for each call.
	Hosted
)

// internalName matches a host name that exists only on a private network: one without a
// dot, such as "ollama", or one such as "gpu.internal".
var internalName = regexp.MustCompile(`^[^.]*$|\.(?:local|internal|lan|svc|home\.arpa)$`)

// placeOf guesses where a server is from its address alone. It does not look the name up.
func placeOf(address *url.URL) Place {
	host := strings.ToLower(address.Hostname())
	ip := net.ParseIP(host)
	hasInternalName := ip == nil && internalName.MatchString(host)
	switch {
	case host == "localhost" || ip.IsLoopback() || ip.IsUnspecified():
		return ThisMachine
	case ip.IsPrivate() || hasInternalName:
		return OwnNetwork
	default:
		return Hosted
	}
}
