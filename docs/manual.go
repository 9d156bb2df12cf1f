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
	all, scores := slices.Clone(sections()), map[Page]float64{}
	for _, w := range word.FindAllString(strings.ToLower(query), -1) {
		w, counts := strings.TrimSuffix(w, "s"), map[Page]int{}
		for _, section := range all {
			count := min(strings.Count(strings.ToLower(section.Text), w), mostCounted)
			if strings.Contains(strings.ToLower(section.Title+" "+section.Section), w) {
				count += inHeading
			}
			if count > 0 {
				counts[section] = count
			}
		}
		for section, count := range counts {
			scores[section] += math.Log(float64(len(all))/float64(len(counts))) * math.Log(float64(4+count))
		}
	}
	found := slices.DeleteFunc(all, func(section Page) bool { return scores[section] == 0 })
	slices.SortStableFunc(found, func(x, y Page) int { return cmp.Compare(scores[y], scores[x]) })
	return found
}

var sections = sync.OnceValue(func() (all []Page) {
	for _, page := range Pages() {
		for i, text := range sectionStart.Split(page.Text, -1) {
			heading, body, _ := strings.Cut(text, "\n")
			if i == 0 {
				heading = ""
			}
			all = append(all, Page{page.Name, page.Title, strings.Trim(heading, "` \r"), strings.TrimSpace(body)})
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
