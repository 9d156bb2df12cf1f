package protocol_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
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
		for _, f := range m.Fields {
			ours, their := m.Desc.Fields().ByNumber(f.Number), theirs.Desc.Fields().ByNumber(f.Number)
			if their == nil || their.Name() != ours.Name() || their.Kind() != ours.Kind() ||
				their.IsList() != ours.IsList() || their.HasPresence() != ours.HasPresence() ||
				f.Message != nil && their.Message().FullName() != ours.Message().FullName() ||
				f.Enum != nil && !proto.Equal(protodesc.ToEnumDescriptorProto(their.Enum()), protodesc.ToEnumDescriptorProto(ours.Enum())) {
				t.Errorf("%s.%s differs from the real set", m.Name, f.Name)
			}
		}
	}
}

func TestImportsResolveUnderAnyRoot(t *testing.T) {
	build, err := protocol.LoadFS(folder(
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

func TestDescriptorSet(t *testing.T) {
	var set descriptorpb.FileDescriptorSet
	for _, m := range protocol.Starter().Messages {
		set.File = append(set.File, protodesc.ToFileDescriptorProto(m.Desc.ParentFile()))
	}
	path := filepath.Join(t.TempDir(), "dofus.binpb")
	testkit.Must(0, os.WriteFile(path, testkit.Must(proto.Marshal(&set)), 0o600))
	expectStarter(t, testkit.Must(protocol.Load(path)))
}

func TestSourcesAsWindowsSavesThem(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for name, save := range map[string]func(string) string{
		"mark and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16":        func(text string) string { return testkit.Must(utf16.String(text)) },
	} {
		t.Run(name, func(t *testing.T) {
			saved := fstest.MapFS{}
			for _, file := range testkit.Must(fs.Glob(os.DirFS("."), "starter/*/*.proto")) {
				saved[file] = &fstest.MapFile{Data: []byte(save(string(testkit.Must(os.ReadFile(file)))))}
			}
			expectStarter(t, testkit.Must(protocol.LoadFS(saved)))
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
		"a.proto:2:23: syntax error":                   folder("a.proto", "message A { int32 x = ; }"),
		"a.proto:2:13: field A.x: unknown type Nope":   folder("a.proto", "message A { Nope x = 1; }"),
		`a.proto:2:8: the import "b.proto" is missing`: folder("a.proto", `import "b.proto";`),
		"could be x/b.proto or y/b.proto":              folder("a.proto", `import "b.proto";`, "x/b.proto", "", "y/b.proto", ""),
		"cycle found in imports":                       folder("a.proto", `import "b.proto";`, "b.proto", `import "a.proto";`),
		"holds no .proto file":                         folder("notes.txt", ""),
		"both a.M and b.M have the shape":              folder("a.proto", "package a; "+envelope, "b.proto", "package b; "+envelope),
	} {
		if _, err := protocol.LoadFS(fsys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for path, want := range map[string]string{"nowhere": "at nowhere: no such file", "doc.go": "neither a folder"} {
		if _, err := protocol.Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
