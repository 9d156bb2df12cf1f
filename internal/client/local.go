package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/missive/missive/internal/app"
)

// WithStore runs some calls on the service at a URL, or on the data folder's.
// When none runs there, it opens the folder itself for as long as they take.
func WithStore(ctx context.Context, server string, options app.Options, calls func(*Client) error) error {
	c, err := New(server, options)
	if err != nil {
		return err
	}
	if server != "" || app.FindRunning(options.Data) != nil {
		return calls(c)
	}
	options.Console = io.Discard
	service, handler, err := app.Maintain(ctx, options)
	if err != nil {
		return err
	}
	c.http = &http.Client{Transport: inProcess{handler}}
	err = calls(c)
	service.Shutdown()
	return errors.Join(err, service.Wait())
}

type inProcess struct{ http.Handler }

func (h inProcess) RoundTrip(request *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	h.ServeHTTP(response, request)
	return response.Result(), nil
}
