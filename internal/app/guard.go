package app

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/secret"
)

// guard keeps out web pages of other sites, and callers without credentials.
func (a *App) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if why := a.whyForeign(r); why != "" {
			refuse(w, http.StatusForbidden, why)
		} else if !a.isAuthorized(r) {
			w.Header().Set("WWW-Authenticate", `Basic realm="Missive", charset="UTF-8"`)
			refuse(w, http.StatusUnauthorized, "send the password of server.basicAuth, or the bearer token of server.token")
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// whyForeign tells a request that a page of another site made. Such a page can
// point its own name at this machine, but cannot make Host an IP address.
func (a *App) whyForeign(r *http.Request) string {
	isListed := func(host string) bool {
		return slices.ContainsFunc(config.AllowedHosts.Of(a.Config.Started), func(allowed string) bool { return strings.EqualFold(allowed, host) })
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	if !strings.EqualFold(host, "localhost") && net.ParseIP(host) == nil && !isListed(host) {
		return fmt.Sprintf("the host name %q is not allowed; if it is yours, add it to server.allowedHosts", host)
	}
	if header := r.Header.Get("Origin"); header != "" {
		if origin, err := url.Parse(header); err != nil || !strings.EqualFold(origin.Host, r.Host) && !isListed(origin.Hostname()) {
			return "a page of another origin may not call Missive"
		}
	}
	// A browser sends no Origin for an image or a link, but it does say this.
	site := r.Header.Get("Sec-Fetch-Site")
	if (site == "cross-site" || site == "same-site") && (strings.HasPrefix(r.URL.Path, api.Prefix+"/") || r.URL.Path == MCPPath) {
		return "a page of another site may not call Missive"
	}
	return ""
}

func (a *App) needsCredentials() bool {
	return config.BasicAuth.Of(a.Config.Started).IsSet() || config.Token.Of(a.Config.Started).IsSet()
}

// isAuthorized also takes the token as a password, which is how a browser can give it.
func (a *App) isAuthorized(r *http.Request) bool {
	token := config.Token.Of(a.Config.Started)
	if user, password, ok := r.BasicAuth(); ok && (matches(config.BasicAuth.Of(a.Config.Started), user+":"+password) || matches(token, password)) {
		return true
	}
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return !a.needsCredentials() || strings.EqualFold(scheme, "Bearer") && matches(token, given)
}

// matches compares hashes, so that the time taken tells not even the length.
func matches(expected secret.Text, given string) bool {
	want, got := sha256.Sum256([]byte(expected.Reveal())), sha256.Sum256([]byte(given))
	return expected.IsSet() && subtle.ConstantTimeCompare(want[:], got[:]) == 1
}

func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, huma.NewError(status, why)) // the caller has gone
}
