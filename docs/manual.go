// Package docs holds the manual, for the service to serve.
package docs

import (
	"bytes"
	"cmp"
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
)

//go:embed *.md
var files embed.FS

// Page is a page of the manual, or a section of one.
type Page struct {
	Name    string `json:"page"`
	Title   string `json:"title"`
	Section string `json:"section,omitempty"`
	Text    string `json:"text,omitempty" doc:"Markdown."`
}

// Pages returns every page, by name. The list must not be changed.
var Pages = sync.OnceValue(func() (pages []Page) {
	names, _ := fs.Glob(files, "*.md")
	for _, name := range names {
		text, _ := files.ReadFile(name)
		title, _, _ := strings.Cut(string(text), "\n")
		pages = append(pages, Page{Name: strings.TrimSuffix(name, ".md"), Title: strings.Trim(title, "# \r"), Text: string(text)})
	}
	return pages
})

var sectionStart = regexp.MustCompile(`(?m)^###? `)

// Search returns the sections that have all of some words, best first.
func Search(query string) (found []Page) {
	const inHeading, mostCounted = 10, 5
	words, scores := strings.Fields(strings.ToLower(query)), map[Page]int{}
	for _, page := range Pages() {
		for i, text := range sectionStart.Split(page.Text, -1) {
			heading, body, _ := strings.Cut(text, "\n")
			section := Page{page.Name, page.Title, strings.Trim(heading, "` \r"), strings.TrimSpace(body)}
			if i == 0 {
				section.Section = ""
			}
			heading, body = strings.ToLower(page.Title+" "+heading), strings.ToLower(body)
			if !slices.ContainsFunc(words, func(word string) bool {
				word = cmp.Or(strings.TrimSuffix(word, "s"), word)
				score := inHeading*min(strings.Count(heading, word), 1) + min(strings.Count(body, word), mostCounted)
				scores[section] += score
				return score == 0
			}) {
				found = append(found, section)
			}
		}
	}
	slices.SortStableFunc(found, func(x, y Page) int { return scores[y] - scores[x] })
	return found
}

// HTML renders a page.
func (p Page) HTML() ([]byte, error) {
	var out bytes.Buffer
	err := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID())).Convert([]byte(p.Text), &out)
	return out.Bytes(), err
}
