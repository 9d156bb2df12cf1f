package api

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"
	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/validate"
)

var statuses = map[error]int{
	bots.ErrNotConnected: http.StatusConflict,
	bots.ErrCannotMove:   http.StatusConflict,
	bots.ErrQueueFull:    http.StatusTooManyRequests,
	bots.ErrTooFast:      http.StatusTooManyRequests,
	bots.ErrWrongServer:  http.StatusUnprocessableEntity,
	events.ErrPosition:   http.StatusUnprocessableEntity,
}

var refusalStatuses = map[refuse.Reason]int{
	refuse.Invalid:   http.StatusUnprocessableEntity,
	refuse.NotFound:  http.StatusNotFound,
	refuse.Conflict:  http.StatusConflict,
	refuse.Forbidden: http.StatusForbidden,
	refuse.Upstream:  http.StatusBadGateway,
	refuse.NoRoom:    http.StatusInsufficientStorage,
}

// problem is the one place where an error gets its status.
func (s *server) problem(err error) error {
	if ready, ok := errors.AsType[huma.StatusError](err); ok {
		return ready
	}
	if bad, ok := errors.AsType[*validate.Error](err); ok {
		var problems messageProblems
		problems.add("body", bad)
		return problems.err()
	}
	if store.IsDiskFull(err) {
		s.Log.Error("The disk refused a write", zap.Error(err))
		err = store.ErrDiskFull
	}
	if refusal, ok := errors.AsType[*refuse.Error](err); ok {
		return huma.NewError(refusalStatuses[refusal.Reason], err.Error())
	}
	for known, status := range statuses {
		if errors.Is(err, known) {
			return huma.NewError(status, err.Error())
		}
	}
	s.Log.Error("An operation failed", zap.Error(err))
	return huma.Error500InternalServerError("the operation failed; the log says why")
}

// invalid refuses one argument, at a location such as query.name.
func invalid(location string, why any) error {
	return huma.Error422UnprocessableEntity("validation failed", &huma.ErrorDetail{Location: location, Message: fmt.Sprint(why)})
}

// messageProblems gathers what is wrong with one message or several.
type messageProblems struct {
	details []error
	denied  bool
}

func (p *messageProblems) add(at string, bad *validate.Error) {
	p.denied = p.denied || bad.Fault == validate.Denied
	for _, problem := range bad.Problems {
		location := at + ".name"
		if bad.Fault == validate.BadFields {
			location = strings.TrimSuffix(at+".fields."+problem.Path, ".")
		}
		p.note(location, problem.Message)
	}
}

func (p *messageProblems) note(location, message string) {
	p.details = append(p.details, &huma.ErrorDetail{Location: location, Message: message})
}

func (p *messageProblems) err() error {
	switch {
	case len(p.details) == 0:
		return nil
	case p.denied:
		return huma.Error403Forbidden("the message is denied; nothing was sent", p.details...)
	default:
		return huma.Error422UnprocessableEntity("the message is not valid; nothing was sent", p.details...)
	}
}

// cleanProblem finishes every error answer. It takes out secrets, for huma
// repeats the values that it refuses, and adds advice where huma gives none.
func (s *server) cleanProblem(ctx huma.Context, _ string, body any) (any, error) {
	problem, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	problem.Detail = s.Secrets.Scrub(problem.Detail)
	problem.Errors = problem.Errors[:min(len(problem.Errors), validate.MaxProblems)]
	for _, detail := range problem.Errors {
		switch place, name, _ := strings.Cut(detail.Location, "."); {
		case strings.HasPrefix(detail.Message, huma.ErrUnknownContentType.Error()):
			detail.Message = "send the header Content-Type: application/json"
		case detail.Message == "unknown query parameter", detail.Message == validation.MsgUnexpectedProperty && !strings.Contains(name, "."):
			detail.Message = "there is no such argument; " + s.argumentNames(ctx.Operation(), place).Advise(name)
		}
		detail.Value, detail.Location, detail.Message = nil, s.Secrets.Scrub(detail.Location), s.Secrets.Scrub(detail.Message)
	}
	return problem, nil
}

// refuseBrokenQuery keeps a request from running without the arguments that
// net/url could not read, and passes over.
func (s *server) refuseBrokenQuery(ctx huma.Context, next func(huma.Context)) {
	if _, err := url.ParseQuery(ctx.URL().RawQuery); err != nil {
		_ = huma.WriteErr(s.api, ctx, http.StatusBadRequest, "the query cannot be read: "+err.Error()) // the caller has gone
		return
	}
	next(ctx)
}

// argumentNames lists what an operation takes in its query or its body.
func (s *server) argumentNames(op *huma.Operation, place string) *catalogue.Names[bool] {
	var names catalogue.Names[bool]
	for _, param := range op.Parameters {
		if param.In == place {
			names.Add(param.Name, true)
		}
	}
	if place == "body" {
		body := s.api.OpenAPI().Components.Schemas.SchemaFromRef(op.RequestBody.Content["application/json"].Schema.Ref)
		for _, name := range slices.Sorted(maps.Keys(body.Properties)) {
			names.Add(name, true)
		}
	}
	return &names
}
