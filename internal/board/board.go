// Package board serves the web page through which people use Missive. It is
// plain ES modules, with no build step, and it calls the same API as any client.
package board

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed web
var files embed.FS

// The page shows other players' text, so it may run and load only its own
// files, and no script may turn text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Register serves the page at / and its files under /board/.
func Register(mux *http.ServeMux) {
	web, _ := fs.Sub(files, "web")
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cache-Control", "no-cache")
		http.FileServerFS(web).ServeHTTP(w, r)
	})
	mux.Handle("GET /{$}", handler)
	mux.Handle("GET /board/", http.StripPrefix("/board", handler))
}
