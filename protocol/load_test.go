package protocol_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

const (
	game  = "com.ankama.dofus.server.game.protocol."
	login = "com.ankama.dofus.server.connection.protocol."
)

func folder(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(`syntax = "proto3";` + "\n" + files[i+1])}
	}
	return fsys
}

func loadFS(fsys fs.FS) (*protocol.Build, error) {
	dump, err := protocol.ReadFS(fsys)
	if err != nil {
		return nil, err
	}
	return dump.Compile(protocol.Options{})
}

func TestRealSetHasItsKindsAndNames(t *testing.T) {
	build := testkit.Real(t)
	topLevel := 0
	for _, m := range build.Messages {
		if m.TopLevel() && strings.HasPrefix(m.FullName, game) {
			topLevel++
		}
	}
	if topLevel != 1219 {
		t.Errorf("the game server has %d top-level messages, want 1219", topLevel)
	}
	for _, want := range []struct {
		fullName, name string
		kind           protocol.Kind
	}{
		{game + "connection.IdentificationRequest", "IdentificationRequest", protocol.Request},
		{login + "IdentificationRequest", login + "IdentificationRequest", protocol.Request},
		{login + "Ping", "Ping", protocol.Request},
		{login + "Pong", "Pong", protocol.Response},
		{login + "TokenRequest", "TokenRequest", protocol.Type},
		{game + "Request", "Request", protocol.Type},
		{game + "admin.console.ConsoleCommand", "ConsoleCommand", protocol.Unknown},
		{game + "roleplay.FightRequestCanceledEvent", "FightRequestCanceledEvent", protocol.Event},
		{game + "common.SpellItem", game + "common.SpellItem", protocol.Type},
		{game + "common.ObjectEffect.MonsterCount", "MonsterCount", protocol.Type},
	} {
		m := build.Message(want.fullName)
		if m.Name != want.name || m.Kind != want.kind {
			t.Errorf("%s is the %s %s, want the %s %s", want.fullName, m.Kind, m.Name, want.kind, want.name)
		}
	}
}

func TestRenamedEnvelopeAndShippedAny(t *testing.T) {
	build := testkit.Must(protocol.Load(testkit.Shared(t, "dofus/definitions/2024-11")))
	if game, login := build.Game.Message.Name, build.Login.Message.Name; game != "GameMessage" || login != "LoginMessage" {
		t.Errorf("the envelopes are %s and %s", game, login)
	}
}

func TestStarterAgreesWithTheRealSet(t *testing.T) {
	full := testkit.Real(t)
	for _, m := range protocol.Starter().Messages {
		theirs := full.Message(m.FullName)
		if theirs == nil || theirs.Kind != m.Kind {
			t.Errorf("the real set has no %s %s", m.Kind, m.FullName)
			continue
		}
		if m.TopLevel() && m.Form == protocol.ObjectForm && m.Comment == "" {
			t.Errorf("%s has no comment", m.Name)
		}
		for i := range m.Fields {
			if f := &m.Fields[i]; theirs.Field(f.Number) == nil || summary(f) != summary(theirs.Field(f.Number)) {
				t.Errorf("%s.%s differs from the real set", m.Name, f.Name)
			}
		}
	}
}

func summary(f *protocol.Field) string {
	text := fmt.Sprint(f.Name, f.JSONName, f.Type, f.List, f.Map, f.Packed, f.HasPresence, f.Required, f.Oneof)
	if named := f.TypeNaming(); named != nil {
		text += named.FullName
	}
	if f.Enum != nil {
		text += fmt.Sprint(f.Enum.Values)
	}
	return text
}

func TestLinkingAgreesWithProtocompile(t *testing.T) {
	testkit.EachBuild(t, func(t *testing.T, build *protocol.Build) {
		oracle := testkit.NewOracle(build)
		for _, m := range build.Messages {
			theirs := oracle.Descriptor(m).Fields()
			for i := range theirs.Len() {
				their := theirs.Get(i)
				f, oneof := m.Field(their.Number()), ""
				if group := their.ContainingOneof(); group != nil && !group.IsSynthetic() {
					oneof = string(group.Name())
				}
				want := fmt.Sprint(their.TextName(), their.JSONName(), their.Kind(), their.IsList(), their.IsMap(), their.IsPacked(), their.HasPresence(),
					their.Cardinality() == protoreflect.Required, oneof)
				if their.Message() != nil {
					want += string(their.Message().FullName())
				} else if their.Enum() != nil {
					want += string(their.Enum().FullName())
				}
				if len(m.Fields) != theirs.Len() || !strings.HasPrefix(summary(f), want) {
					t.Errorf("%s: got %s, want %s", m.Name, summary(f), want)
				}
			}
		}
	})
}

func TestImportsResolveUnderAnyRoot(t *testing.T) {
	build, err := loadFS(folder(
		"game/common.proto", `package g; message Part { int32 a = 1; }`,
		"game/deep/chat.proto", `package g; import "common.proto"; import "Extra.proto"; message ARequest { Part p = 1; Extra e = 2; }`,
		"login/common.proto", `package l; message Part { string b = 1; }`,
		"login/main.PROTO", `package l; import "common.proto"; message BRequest { Part p = 1; }`,
		"vendor/extra.proto", `package g; message Extra {}`,
		"__MACOSX/._common.proto", `not a definition`,
		".git/old.proto", `not a definition`,
	))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"g.ARequest": "g.Part", "l.BRequest": "l.Part"} {
		if got := build.Message(name).Fields[0].Message.FullName; got != want {
			t.Errorf("%s holds a %s, want %s", name, got, want)
		}
	}
}

func TestOneFileBringsItsImports(t *testing.T) {
	build := testkit.Must(protocol.Load("starter/game/chat.proto"))
	if build.Message(game+"common.ObjectItem") == nil || build.Message(game+"gamemap.MapCurrentEvent") != nil || build.Game != nil {
		t.Error("want chat.proto and what it needs, and nothing else")
	}
}

func TestEveryFormOfADump(t *testing.T) {
	var set descriptorpb.FileDescriptorSet
	for _, root := range testkit.Compile("starter") {
		for _, file := range root {
			set.File = append(set.File, protodesc.ToFileDescriptorProto(file))
		}
	}
	var tarball bytes.Buffer
	zipped := gzip.NewWriter(&tarball)
	archive := tar.NewWriter(zipped)
	testkit.Must(0, errors.Join(archive.AddFS(os.DirFS("starter")), archive.Close(), zipped.Close()))
	for name, data := range map[string][]byte{
		"descriptor set": testkit.Must(proto.Marshal(&set)),
		"JSON":           append([]byte("\uFEFF"), testkit.Must(protojson.Marshal(&set))...),
		"zip":            testkit.Must(testkit.Must(protocol.ReadStarter()).Zip()),
		"tar.gz":         tarball.Bytes(),
	} {
		path := filepath.Join(t.TempDir(), "dump")
		testkit.Must(0, os.WriteFile(path, data, 0o600))
		again := testkit.Must(testkit.Must(protocol.Read(path)).Zip())
		for _, build := range []*protocol.Build{testkit.Must(protocol.Load(path)), testkit.Must(testkit.Must(protocol.ReadBytes(again)).Compile(protocol.Options{}))} {
			if len(build.Messages) != len(protocol.Starter().Messages) || build.Game == nil || build.Login == nil || len(build.Warnings()) > 0 {
				t.Errorf("%s: %d messages, %q", name, len(build.Messages), build.Warnings())
			}
		}
		if dump, err := protocol.ReadBytes(data[:len(data)/2]); err == nil {
			if _, err := dump.Compile(protocol.Options{}); err == nil {
				t.Errorf("half a %s is taken", name)
			}
		}
	}
}

func TestAnArchiveCannotFillTheMemory(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	testkit.Must(testkit.Must(archive.Create("../../a.proto")).Write(make([]byte, protocol.MaxDumpBytes+1)))
	testkit.Must(0, archive.Close())
	_, err := protocol.ReadBytes(bomb.Bytes())
	testkit.Contains(t, fmt.Sprint(err), "larger than 64 MiB")
}

func TestWhatProtocRefusesIsRepairedOrLeftOut(t *testing.T) {
	build := testkit.Must(loadFS(folder(
		"a.proto", `import "b.proto"; message A { B b = 1; One one = 2; } enum One { NONE = 0; SAME = 1; }`,
		"b.proto", `import "a.proto"; message B { A a = 1; Two two = 2; } enum Two { SAME = 0; NONE = 1; }`,
		"c.proto", "message Lost {\n  Nope x = 1;\n}\nmessage Needs {\n  map<int32, Lost> x = 1;\n}\nmessage Twice { bool a = 1; bool b = 1; }",
		"d.proto", `message Differs { bool a = 1; } message Same {}`,
		"e.proto", `message Differs { bool b = 1; } message Same {}`,
	)))
	if got := testkit.Must(build.Message("A").AppendJSON(nil, unhex("0a00 1001"))); string(got) != `{"b":{"two":"SAME"},"one":"SAME"}` || len(build.Messages) != 3 {
		t.Errorf("%d messages, and A reads as %s", len(build.Messages), got)
	}
	testkit.Contains(t, strings.Join(build.Warnings(), "\n"), "c.proto:3:3: the field x has the unknown type Nope; Lost is left out",
		"c.proto:6:3: it needs Needs.XEntry; Needs is left out", "has the number 1, which is taken", "e.proto:2:1: it is declared otherwise in d.proto")
}

func TestRealDumpsLoadAsTheyAre(t *testing.T) {
	for name, want := range map[string]string{
		"2024-08-json":       "1472 messages []",
		"2024-10-broken":     "1514 messages [game/report.proto:7:9: ",
		"2025-01-obfuscated": "1554 messages [the envelope's field 1 is assumed to carry requests",
	} {
		build := testkit.Load(testkit.Shared(t, "dofus/definitions/"+name))
		if got := fmt.Sprint(len(build.Messages), " messages ", build.Warnings()); !strings.HasPrefix(got, want) || build.Game == nil || build.Login == nil {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestSourcesAsWindowsSavesThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for name, save := range map[string]func(string) string{
		"mark and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16":        func(text string) string { return testkit.Must(utf16.String(text)) },
	} {
		t.Run(name, func(t *testing.T) {
			saved := fstest.MapFS{}
			for _, file := range testkit.Must(fs.Glob(os.DirFS("."), "starter/*/*.proto")) {
				saved[file] = &fstest.MapFile{Data: []byte(save(string(testkit.Must(os.ReadFile(file)))))}
			}
			expectStarter(t, testkit.Must(loadFS(saved)))
		})
	}
}

func expectStarter(t *testing.T, build *protocol.Build) {
	t.Helper()
	for _, want := range protocol.Starter().Messages {
		got := build.Message(want.FullName)
		if got == nil || got.Kind != want.Kind || got.Comment != want.Comment || len(got.Fields) != len(want.Fields) {
			t.Errorf("%s differs from the starter's: %+v", want.Name, got)
		}
	}
}

func TestBadDefinitionsNameCauseAndPlace(t *testing.T) {
	const envelope = `import "google/protobuf/any.proto";
		message Q { int32 u = 1; google.protobuf.Any c = 2; } message E { google.protobuf.Any c = 1; }
		message M { oneof o { Q a = 1; Q b = 2; E c = 3; } }`
	for want, fsys := range map[string]fstest.MapFS{
		"a.proto:2:23: syntax error":                          folder("a.proto", "message A { int32 x = ; }", "b.proto", "message B {}"),
		"a.proto:2:13: the field x has the unknown type Nope": folder("a.proto", "message A { Nope x = 1; }"),
		"brackets nest deeper":                                folder("a.proto", strings.Repeat("message A {", 20_000)),
		"hold no message":                                     folder("a.proto", ""),
		"holds no .proto file":                                folder("notes.txt", ""),
		"both a.M and b.M have the shape":                     folder("a.proto", "package a; "+envelope, "b.proto", "package b; "+envelope),
	} {
		if _, err := loadFS(fsys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for path, want := range map[string]string{"nowhere": "at nowhere: no such file", "doc.go": "syntax error"} {
		if _, err := protocol.Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
