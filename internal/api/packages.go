package api

import (
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/mcp"
)

type packageInfo struct {
	Name string `json:"name"`
	library.Manifest
	Paths []string `json:"paths,omitempty"`
	Error string   `json:"error,omitempty" doc:"What is wrong with its manifest."`
}

type packageList struct {
	Packages []packageInfo `json:"packages"`
	Next     string        `json:"next,omitempty"`
}

type packageQuery struct {
	Name string `path:"name"`
	File string `query:"file" doc:"Only this file."`
}

type packageContent struct {
	packageInfo
	Files map[string]string `json:"files" doc:"Those that are text."`
}

type packageWrite struct {
	Name   string            `json:"name"`
	Files  map[string]string `json:"files,omitempty" doc:"Path to text: main.js, and perhaps manifest.json and modules. Files not named stay."`
	Remove []string          `json:"remove,omitempty" doc:"Paths to delete."`
}

type packageCopy struct {
	Name    string `json:"name" doc:"The copy's name."`
	Replace bool   `json:"replace,omitempty"`
}

type packageImport struct {
	Name    string `path:"name"`
	Replace bool   `query:"replace" doc:"Replace a package of this name."`
	RawBody []byte `contentType:"application/zip"`
}

func showPackage(name string, files library.Files) packageInfo {
	manifest, err := files.Manifest()
	return packageInfo{name, manifest, slices.Sorted(maps.Keys(files)), errorText(err)}
}

func (s *server) addPackages() {
	add(s, operation{
		id: "get-packages", route: "GET /packages", groups: in(Library), about: "List the packages: scripts that bots can play.",
	}, func(_ context.Context, q *paging) (packageList, error) {
		names, err := s.Library.Names()
		names, next := page(names, q, func(name string) string { return name })
		return packageList{each(names, func(name string) packageInfo {
			manifest, err := s.Library.Manifest(name)
			manifest.Settings = nil
			return packageInfo{Name: name, Manifest: manifest, Error: errorText(err)}
		}), next}, err
	})

	add(s, operation{
		id: "get-package", route: "GET /packages/{name}", groups: in(Library), Traits: mcp.Traits{Narrow: "file"}, about: "Read a package's files.",
	}, s.readPackage)

	add(s, operation{
		id: "post-package", route: "POST /packages", groups: in(Library), Traits: mcp.Traits{Destructive: true},
		about: "Create a package, or change its files: all or none. A syntax error is refused with its file and line. " +
			"main.js is a module with top-level await, and has: bot.send(name, fields); await bot.ask(name, fields, [replies]) and " +
			"await bot.waitFor(names, {timeout, where}), which give {name, fields}; bot.on(names, handler); await bot.move(cell); " +
			"bot.state, like get-bot; await sleep(ms); log(...); settings.",
	}, func(_ context.Context, in *struct{ Body packageWrite }) (packageInfo, error) {
		discarded := slices.AppendSeq(slices.Clone(in.Body.Remove), maps.Keys(in.Body.Files))
		files, err := s.Library.Change(in.Body.Name, discarded, in.Body.apply)
		return showPackage(in.Body.Name, files), err
	})

	add(s, operation{
		id: "delete-package", route: "DELETE /packages/{name}", groups: in(Library), about: "Remove a package and its folder.",
	}, func(_ context.Context, in *named) (deleted, error) {
		return deleted{in.Name}, s.Library.Delete(in.Name)
	})

	add(s, operation{
		id: "post-package-copy", route: "POST /packages/{name}/copy", groups: in(Library), Traits: mcp.Traits{Destructive: true},
		about: "Copy a package under another name.",
	}, func(_ context.Context, in *namedWith[packageCopy]) (packageInfo, error) {
		stored, err := s.Library.Read(in.Name)
		if err != nil {
			return packageInfo{}, err
		}
		return showPackage(in.Body.Name, stored.Files), s.Library.Add(in.Body.Name, stored.Files, in.Body.Replace)
	})

	addFile(s, operation{
		id: "get-package-export", route: "GET /packages/{name}/export", groups: in(Library), about: "Download a package as a zip.",
	}, "application/zip", func(_ context.Context, in *named) (string, []byte, error) {
		stored, err := s.Library.Read(in.Name)
		if err != nil {
			return "", nil, err
		}
		archive, err := stored.Files.Zip()
		return in.Name + ".zip", archive, err
	})

	add(s, operation{
		id: "post-package-import", route: "POST /packages/{name}/import", groups: in(Library), maxBodyBytes: library.MaxZipBytes,
		about: "Add a package from the body, a zip.",
	}, func(_ context.Context, in *packageImport) (packageInfo, error) {
		files, err := library.Unzip(in.RawBody)
		if err != nil {
			return packageInfo{}, err
		}
		return showPackage(in.Name, files), s.Library.Add(in.Name, files, in.Replace)
	})

	addFile(s, operation{
		id: "get-typings", route: "GET /typings", groups: in(Library), about: "Download the TypeScript declarations for scripts, with the active version's messages.",
	}, "application/typescript", func(context.Context, *nothing) (string, []byte, error) {
		return "missive.d.ts", script.Typings(s.Gate().Catalogue().Build()), nil
	})
}

func (s *server) readPackage(_ context.Context, q *packageQuery) (packageContent, error) {
	stored, err := s.Library.Read(q.Name)
	content := packageContent{showPackage(q.Name, stored.Files), map[string]string{}}
	if err == nil && q.File != "" && stored.Files[q.File] == nil {
		err = invalid("query.file", "the package has no such file; it has "+catalogue.Alternatives(content.Paths))
	}
	for path, text := range stored.Files {
		if utf8.Valid(text) && (q.File == "" || q.File == path) {
			content.Files[path] = string(text)
		}
	}
	return content, err
}

func (w packageWrite) apply(stored library.Stored) (library.Stored, error) {
	if stored.Files == nil {
		stored.Files = library.Files{}
	}
	for _, path := range w.Remove {
		if stored.Files[path] == nil {
			return stored, invalid("body.remove", "the package has no file "+catalogue.Quote(path))
		}
		delete(stored.Files, path)
	}
	for path, text := range w.Files {
		stored.Files[path] = []byte(text)
	}
	return stored, nil
}
