// Package endpoint holds what the adapters for model servers share: addresses, keys, and failures in plain words.
package endpoint

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"

	"heddle/internal/chat"
)

// Kind describes one kind of server.
type Kind struct {
	// Name starts a sentence about the server.
	Name string
	// Port is used when an address has neither a scheme nor a port.
	Port string
	// Fixes says how to mend each fault, where the kind has its own way.
	Fixes map[chat.Fault]string
}

// Server is a model server's checked address, with the means to reach it.
type Server struct {
	Kind
	URL *url.URL
	// HTTP adds the key to requests. It has no timeout, since a load or a prefill can take many minutes.
	HTTP             *http.Client
	key, keyVariable string
}

// Listing is one row of a server's list of models.
type Listing struct {
	chat.Model
	// Cloud says that the server only passes requests for this model on to another.
	Cloud bool
}

// New checks the endpoint's address and reads its key. A nil transport means the default one.
func New(kind Kind, at chat.Endpoint, transport http.RoundTripper) (*Server, error) {
	address, err := parse(at.Host, kind.Port)
	if err != nil {
		return nil, err
	}
	server := &Server{Kind: kind, URL: address, HTTP: &http.Client{Transport: transport}, keyVariable: at.KeyVariable}
	if server.key = strings.TrimSpace(os.Getenv(at.KeyVariable)); server.key != "" {
		server.HTTP.Transport = bearer{cmp.Or(transport, http.DefaultTransport), address, server.key}
	}
	return server, nil
}

// Remote reports whether the server is on another machine. It looks no name up, so an unknown one counts as remote.
func (s *Server) Remote() bool {
	host := strings.ToLower(strings.TrimSuffix(s.URL.Hostname(), "."))
	ip, err := netip.ParseAddr(host)
	return host != "localhost" && (err != nil || !ip.IsLoopback())
}

// parse reads an address as Ollama reads OLLAMA_HOST, but refuses what Ollama would silently replace.
func parse(host, defaultPort string) (*url.URL, error) {
	text := strings.Trim(host, " \t\r\n\"'")
	hasScheme := strings.Contains(text, "://")
	if !hasScheme {
		if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
			text = "[" + text + "]"
		}
		text = "http://" + text
	}
	address, err := url.Parse(text)
	if strings.Contains(text, "@") && (err != nil || address.User != nil) {
		return nil, &chat.Failure{Cause: "The host holds a user name or password.", Fix: "Remove it, and give the key in an environment variable."}
	}
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || !validPort(address.Port()) {
		return nil, &chat.Failure{
			Cause: fmt.Sprintf("The host %q is not a web address.", host),
			Fix:   fmt.Sprintf("Write it like localhost:%s or https://example.com.", defaultPort),
		}
	}
	name, port := connectable(address.Hostname()), address.Port()
	if port == "" && !hasScheme {
		port = defaultPort
	}
	return &url.URL{
		Scheme: address.Scheme,
		Host:   strings.TrimSuffix(net.JoinHostPort(name, port), ":"),
		Path:   strings.TrimRight(address.Path, "/"),
	}, nil
}

func validPort(port string) bool {
	number, err := strconv.ParseUint(port, 10, 16)
	return port == "" || (err == nil && number > 0)
}

// connectable turns an address that only a listener can use into this machine's own.
func connectable(name string) string {
	switch name {
	case "", "0.0.0.0":
		return "127.0.0.1"
	case "::":
		return "::1"
	}
	return name
}

// bearer adds a key to requests for one server, and so not to a redirect that leaves it.
type bearer struct {
	next   http.RoundTripper
	server *url.URL
	key    string
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == b.server.Scheme && request.URL.Host == b.server.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+b.key)
	}
	return b.next.RoundTrip(request)
}
