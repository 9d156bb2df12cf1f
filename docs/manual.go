// Package docs holds the manual, for the service to serve.
package docs

import (
	"bytes"
	"cmp"
	"embed"
	"io/fs"
	"math"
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

var word = regexp.MustCompile(`[\pL\pN]{3,}`)

// Search returns the sections that have some of a query's words, best first. Rare words count most.
func Search(query string) []Page {
	const inHeading, mostCounted = 4, 4
	all := slices.Clone(sections())
	counts := make([]int, len(all))
	for _, w := range word.FindAllString(strings.ToLower(query), -1) {
		w, having := strings.TrimSuffix(w, "s"), 0.0
		for i, section := range all {
			if counts[i] = min(strings.Count(section.smallText, w), mostCounted); strings.Contains(section.smallHeading, w) {
				counts[i] += inHeading
			}
			having += float64(min(counts[i], 1))
		}
		for i, count := range counts {
			if count > 0 {
				all[i].score += math.Log(float64(len(all))/having) * math.Log(float64(4+count))
			}
		}
	}
	all = slices.DeleteFunc(all, func(s section) bool { return s.score == 0 })
	slices.SortStableFunc(all, func(x, y section) int { return cmp.Compare(y.score, x.score) })
	var found []Page
	for _, section := range all {
		found = append(found, section.Page)
	}
	return found
}

type section struct {
	Page
	smallHeading, smallText string
	score                   float64 // in a search's own copy
}

var sections = sync.OnceValue(func() (all []section) {
	for _, page := range Pages() {
		for i, text := range sectionStart.Split(page.Text, -1) {
			heading, body, _ := strings.Cut(text, "\n")
			if i == 0 {
				heading = ""
			}
			part := Page{page.Name, page.Title, strings.Trim(heading, "` \r"), strings.TrimSpace(body)}
			all = append(all, section{part, strings.ToLower(part.Title + " " + part.Section), strings.ToLower(part.Text), 0})
		}
	}
	return all
})

// HTML renders a page.
func (p Page) HTML() ([]byte, error) {
	var out bytes.Buffer
	err := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID())).Convert([]byte(p.Text), &out)
	return out.Bytes(), err
}
