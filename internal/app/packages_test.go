package app_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/galaxy"
	"github.com/missive/missive/internal/testkit"
)

func TestWritingAPackageIsAllOrNothing(t *testing.T) {
	s := start(t)
	s.write("p", "main.js", `import {n} from './lib/n.js'; log(n)`, "lib/n.js", "export const n = 1")
	before := s.does("GET /api/packages/p", "")
	for says, files := range map[string][]string{
		"lib/n.js:2: SyntaxError":          {"main.js", "import './lib/n.js'", "lib/n.js", "\nconst = 1"},
		"unused.js:1: SyntaxError":         {"unused.js", "}"},
		`imports \"../greeter/main.js\"`:   {"main.js", `import "../greeter/main.js"`},
		`imports \"std\"`:                  {"main.js", `import * as std from "std"`},
		"manifest.json: the JSON":          {"manifest.json", "{\n,}"},
		"did you mean version?":            {"manifest.json", `{"versio":"1.0.0"}`},
		"like 1.2.0":                       {"manifest.json", `{"version":"new"}`},
		"settings is not a JSON Schema":    {"manifest.json", `{"settings":{"$ref":"other.json"}}`},
		`\"../x.js\" cannot be a path`:     {"../x.js", ""},
		`\"/x.js\" cannot be a path`:       {"/x.js", ""},
		`\"aux.js\" cannot be a path`:      {"aux.js", ""},
		"hidden files":                     {".origin", ""},
		"cannot both be in one folder":     {"LIB/m.js", ""},
		"main.js and main.js/x cannot":     {"main.js/x", ""},
		"must be named manifest.json, in ": {"Manifest.json", "{}"},
	} {
		s.expect(http.StatusUnprocessableEntity, "POST /api/packages", packageBody("p", files...), says)
	}
	s.expect(http.StatusUnprocessableEntity, "POST /api/packages", `{"name":"p","remove":["main.js"]}`, "needs a main.js")
	s.expect(http.StatusUnprocessableEntity, "POST /api/packages", packageBody("../p", "main.js", ""), "a name has")
	writeFiles(s.Runtime().Data, map[string]string{"packages/p/own/.env": "x"})
	s.expect(http.StatusConflict, "POST /api/packages", packageBody("p", "own", ""), "the place of own/.env")
	s.expect(http.StatusConflict, "POST /api/packages", packageBody("P", "main.js", ""), "letter case")
	s.expect(http.StatusNotFound, "GET /api/packages/%2E%2E%2Fpackages", "")
	if after := s.does("GET /api/packages/p", ""); after != before {
		t.Errorf("refused writes changed the package from %s to %s", before, after)
	}
}

func TestAnInterruptedWriteLeavesTheOldPackageOrTheNew(t *testing.T) {
	for want, left := range map[string]map[string]string{
		"old, before the swap": {"p/main.js": "// old, before the swap", "p/.git/HEAD": "x", ".missive-new-p/main.js": "// ne"},
		"old, in the swap":     {".old-p/main.js": "// old, in the swap", ".old-p/.git/HEAD": "x", ".missive-new-p/main.js": "// new"},
		"new":                  {".old-p/main.js": "// old", ".old-p/.git/HEAD": "x", "p/main.js": "// new"},
	} {
		data := t.TempDir()
		writeFiles(filepath.Join(data, "packages"), left)
		s := startWith(t, app.Options{Data: data})
		s.does("GET /api/packages/p", "", "// "+want)
		s.write("p", "more.js", "")
		if _, err := os.Stat(filepath.Join(data, "packages/p/.git/HEAD")); err != nil {
			t.Errorf("%s: %v", want, err)
		}
		if leftovers := testkit.Must(filepath.Glob(filepath.Join(data, "packages", ".*"))); leftovers != nil {
			t.Errorf("%s: %v", want, leftovers)
		}
	}
}

func writeFiles(folder string, files map[string]string) {
	for name, text := range files {
		path := filepath.Join(folder, name)
		testkit.Must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		testkit.Must(0, os.WriteFile(path, []byte(text), 0o600))
	}
}

func zipOf(entries ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(entries); i += 2 {
		testkit.Must(testkit.Must(archive.Create(entries[i])).Write([]byte(entries[i+1])))
	}
	testkit.Must(0, archive.Close())
	return out.String()
}

func TestExportImportAndCopy(t *testing.T) {
	s := start(t)
	files := []string{"main.js", "\uFEFFimport './lib/épée.js'\r\n", "lib/épée.js", "", "icon.png", "\x89PNG\x00\xff"}
	s.does("POST /api/packages/plain/import", zipOf(files...))
	exported := s.does("GET /api/packages/plain/export", "")
	for name, archive := range map[string]string{
		"again":   exported,
		"windows": zipOf(`p\`, "", `p\main.js`, files[1], `p\lib\épée.js`, "", `p\icon.png`, files[5], `p\Thumbs.db`, "x"),
		"macos":   zipOf("p/", "", "p/main.js", files[1], "p/lib/e\u0301pe\u0301e.js", "", "p/icon.png", files[5], "p/.DS_Store", "x", "__MACOSX/p/._main.js", "x"),
	} {
		s.does("POST /api/packages/"+name+"/import", archive)
		if s.does("GET /api/packages/"+name+"/export", "") != exported {
			t.Errorf("the zip %s gave other files: %s", name, s.does("GET /api/packages/"+name, ""))
		}
	}
	for says, archive := range map[string]string{
		"leads out":      zipOf("main.js", "", `..\evil.js`, ""),
		"there twice":    zipOf("main.js", "", "main.js", "1"),
		"8 MiB":          zipOf("main.js", strings.Repeat(" ", 9<<20)),
		"needs a main":   zipOf("a/main.js", "", "b/main.js", ""),
		"not a zip":      exported[:len(exported)/2],
		"is not UTF-8":   zipOf("main.js", "\xff\xfel\x00"),
		"main.js:1: Syn": zipOf("main.js", "{"),
	} {
		s.expect(http.StatusUnprocessableEntity, "POST /api/packages/plain/import?replace=true", archive, says)
	}
	s.expect(http.StatusConflict, "POST /api/packages/plain/import", zipOf("main.js", ""), "already exists")
	assistant := s.assistant()
	assistant.IsRefused("post-package-copy", `{"name":"hunt","body":{"name":"plain"}}`, "already exists")
	assistant.Does("post-package-copy", `{"name":"plain","body":{"name":"hunt","replace":true}}`)
	assistant.Does("delete-package", `{"name":"plain"}`)
	if s.does("GET /api/packages/hunt/export", "") != exported {
		t.Error("the copy has other files")
	}
	assistant.IsRefused("get-package", `{"name":"plain"}`, "package not found")
}

func lastError(page string) string {
	events := testkit.Parse[eventPage](page).Events
	return events[len(events)-1].Error
}

func TestGalaxy(t *testing.T) {
	source, site := t.TempDir(), t.TempDir()
	publish := func(version string) {
		writeFiles(source, map[string]string{
			"miner/main.js": "log('" + version + "')", "miner/manifest.json": `{"version":"` + version + `","description":"Digs for Iron"}`,
		})
		testkit.Must(galaxy.Build(source, site))
	}
	publish("1.9.0")
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "3.0.0") {
			w.Header().Set("Content-Length", "9999")
		}
		testkit.Must(w.Write(testkit.Must(os.ReadFile(filepath.Join(site, r.URL.Path)))))
	}))
	defer host.Close()
	s := start(t)
	s.expect(http.StatusConflict, "GET /api/galaxy/packages", "", "galaxy.index")
	s.assistant().IsRefused("put-config", `{"key":"galaxy.index","value":"x"}`)
	s.does("PUT /api/config/galaxy.index", fmt.Sprintf(`{"value":%q}`, host.URL+"/index.json"))
	s.expect(http.StatusForbidden, "GET /api/galaxy/packages", "", "downloads.allowedHosts")
	s.does("PUT /api/config/downloads.allowedHosts", fmt.Sprintf(`{"value":[%q]}`, host.Listener.Addr()))
	s.does("GET /api/galaxy/packages?search=iron+digs", "", `"version":"1.9.0"`)
	s.does("GET /api/galaxy/packages?search=gold", "", `"packages":[]`)

	install := func(body, failure, running string) {
		t.Helper()
		if got := lastError(s.downloaded(s.does("POST /api/galaxy/install", body))); !strings.Contains(got, failure) || failure == "" && got != "" {
			t.Errorf("%s ended with %q, want %q", body, got, failure)
		}
		s.does("GET /api/packages/miner", "", running)
	}
	install(`{"name":"miner"}`, "", "log('1.9.0')")
	publish("1.10.0")
	s.does("GET /api/galaxy/packages", "", `"version":"1.10.0"`, `"installed":"1.9.0","update":true}`)
	install(`{"name":"miner"}`, "", "log('1.10.0')")

	publish("2.0.0")
	writeFiles(site, map[string]string{"miner-2.0.0.zip": zipOf("main.js", "log('other')")})
	install(`{"name":"miner"}`, "checksum", "log('1.10.0')")
	publish("3.0.0")
	install(`{"name":"miner"}`, "cut", "log('1.10.0')")

	writeFiles(s.Runtime().Data, map[string]string{"packages/miner/main.js": "log('mine') {"})
	s.expect(http.StatusConflict, "POST /api/galaxy/install", `{"name":"miner","version":"1.9.0"}`, "changes of its own")
	install(`{"name":"miner","version":"1.9.0","replace":true}`, "", "log('1.9.0')")
	s.does("GET /api/packages/miner-edited-1", "", "log('mine')")

	writeFiles(source, map[string]string{"miner/main.js": "log('changed')"})
	_, err := galaxy.Build(source, site)
	testkit.Contains(t, fmt.Sprint(err), "give it a new version")
}

func TestADiffNamesThePackagesThatItTouches(t *testing.T) {
	s := start(t)
	s.does("POST /api/game/versions/next/upload", `syntax = "proto3"; package com.ankama.dofus.server.game.protocol.roleplay; message AttackMonsterRequest { int64 monster_group_id = 2; }`)
	s.write("idle", "main.js", "log('PingRequests')")
	answer := s.does("GET /api/game/diff?old=starter&new=next", "", `{"name":"hunt","messages":["AttackMonsterRequest",`)
	testkit.Lacks(t, answer, `"idle"`, `"patrol"`)
}
