package api

import (
	"context"
	"mime"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/missive/missive/mcp"
	"github.com/missive/missive/validate"
)

const uploadTimeout = 10 * time.Minute

// operation is what is said of each.
type operation struct {
	id, route string // "get-bots", "GET /bots"
	groups    []string
	about     string
	mcp.Traits
	// holdsFields marks a body with a message's fields. huma would parse those
	// into maps, so validate alone reads that body.
	holdsFields bool
	// maxBodyBytes is set for an upload.
	maxBodyBytes int64
	// streamsBody marks an upload that the operation reads by itself.
	streamsBody bool
}

func (op operation) definition() huma.Operation {
	method, path, _ := strings.Cut(op.route, " ")
	summary, description, _ := strings.Cut(op.about, ". ")
	definition := huma.Operation{
		OperationID: op.id, Method: method, Path: path, Tags: op.groups,
		Summary: strings.TrimSuffix(summary, ".") + ".", Description: description,
		Metadata: op.Metadata(), MaxBodyBytes: validate.MaxJSONBytes, SkipValidateBody: op.holdsFields,
	}
	if op.maxBodyBytes > 0 {
		definition.MaxBodyBytes, definition.BodyReadTimeout = op.maxBodyBytes, uploadTimeout
	}
	if op.streamsBody {
		definition.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
			"application/octet-stream": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}},
		}}
	}
	return definition
}

// add registers an operation that answers with JSON.
func add[In, Out any](s *server, op operation, handle func(context.Context, *In) (Out, error)) {
	type answer struct{ Body Out }
	huma.Register(s.api, op.definition(), func(ctx context.Context, in *In) (*answer, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, s.problem(err)
		}
		return &answer{out}, nil
	})
}

func in(groups ...string) []string { return groups }

type (
	nothing struct{}

	// named is the input of an operation on one bot, account or proxy.
	named struct {
		Name string `path:"name"`
	}

	namedWith[T any] struct {
		Name string `path:"name"`
		Body T
	}

	deleted struct {
		Deleted string `json:"deleted"`
	}
)

// file is the answer of an operation that gives a file to save.
type file struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

// addFile registers an operation that answers with a file.
func addFile[In any](s *server, op operation, contentType string, handle func(context.Context, *In) (name string, content []byte, err error)) {
	definition := op.definition()
	definition.Responses = map[string]*huma.Response{"200": {Description: "The file.", Content: map[string]*huma.MediaType{contentType: {}}}}
	huma.Register(s.api, definition, func(ctx context.Context, in *In) (*file, error) {
		name, content, err := handle(ctx, in)
		if err != nil {
			return nil, s.problem(err)
		}
		return &file{contentType, mime.FormatMediaType("attachment", map[string]string{"filename": name}), content}, nil
	})
}
