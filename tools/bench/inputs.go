package main

import (
	"fmt"
	"strings"

	"github.com/missive/missive/tools/rig"
)

func addBots(s *rig.Server, n int) {
	for i := range n {
		s.Does("post-bot", `{"name":"b%d-%d","address":"sandbox"}`, n, i)
	}
}

func addPackages(s *rig.Server, n int) {
	for i := range n {
		s.Does("post-package-copy", `{"name":"patrol","body":{"name":"a%d-%d"}}`, n, i)
	}
}

func addTable(s *rig.Server, n int) { s.Upload("/game-data/tables/things/import", things(n)) }

func things(n int) []byte {
	text := []byte("id,name,level,price\n")
	for i := range n {
		text = fmt.Appendf(text, "%d,Épée du bouftou %d,%d,%d.5\n", i, i, i%200, i*37%9000)
	}
	return text
}

func longScript(lines int) (arguments string) {
	return fmt.Sprintf(`{"name":"long","files":{"main.js":%q}}`, strings.Repeat("if (bot.state.cell > 9) log('far');\n", lines))
}

// invented returns definitions that nothing was tuned to: n messages of up to seven fields.
func invented(n int) string {
	var text strings.Builder
	text.WriteString(`syntax = "proto3";`)
	for i := range n {
		fmt.Fprintf(&text, "\nmessage Thing%d%s {", i, []string{"Request", "Event", "Event"}[i%3])
		for field, bits := 1, uint32(i)*2654435761; field <= i%8; field, bits = field+1, bits>>3 {
			types := []string{"int32", "int64", "bool", "string", "repeated int32", "uint32", "float", fmt.Sprintf("Thing%dEvent", i/6*3+1)}
			fmt.Fprintf(&text, " %s field_%d = %d;", types[bits>>8%8], field, field)
		}
		text.WriteString(" }")
	}
	return text.String()
}
