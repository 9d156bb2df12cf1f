package offline

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/catalogue/match"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/internal/versions"
)

const mostWarnings = 20

// Warn prints the first of some warnings.
func Warn(w io.Writer, warnings []string) {
	for _, warning := range warnings[:min(len(warnings), mostWarnings)] {
		fmt.Fprintln(w, "warning:", warning)
	}
	if len(warnings) > mostWarnings {
		fmt.Fprintf(w, "warning: and %d more\n", len(warnings)-mostWarnings)
	}
}

// Diff prints what changed between two builds, and what that breaks in a data folder.
func Diff(old, next *catalogue.Catalogue, dataFolder string, out Output) error {
	var saved []store.SavedMessage
	err := store.Peek(dataFolder, func(s *store.Store) (err error) {
		if s != nil {
			saved, err = s.SavedMessages()
		}
		return err
	})
	packages, _ := library.Peek(dataFolder) // a folder that has not been served has none
	impact, unread := versions.Compare(old, next, saved, packages)
	if err = errors.Join(err, unread); packages != nil {
		err = errors.Join(err, packages.Close())
	}
	p := out.printer()
	p.result(true, impact, func() {
		mark := map[bool]string{true: "  [breaks a sender]"}
		for i, list := range [][]catalogue.TypeChange{impact.Added, impact.Removed, impact.Changed} {
			for _, t := range list {
				fmt.Fprintf(p, "%c %s%s\n", "+-~"[i], t.Name, mark[t.Breaking && t.Changes == nil])
				for _, change := range t.Changes {
					fmt.Fprintf(p, "    %v%s\n", change, mark[change.Breaking])
				}
			}
		}
		for _, m := range impact.SavedMessages {
			fmt.Fprintf(p, "! The saved message %q no longer passes: %s\n", m.Title, strings.ReplaceAll(m.Problems, "\n", "; "))
		}
		for _, mention := range impact.Packages {
			fmt.Fprintf(p, "! The package %s names %s\n", mention.Name, strings.Join(mention.Messages, ", "))
		}
		fmt.Fprintln(p, strings.TrimSpace(fmt.Sprintf("%d added, %d removed, %d changed. %s", len(impact.Added), len(impact.Removed), len(impact.Changed), impact.Note)))
	})
	return p.finish(err, "")
}

// Match prints a proposed mapping. The ties go to aside, so that the JSON is a mapping and nothing else.
func Match(known, next *catalogue.Catalogue, out Output, aside io.Writer) error {
	result, err := match.Propose(known.Build(), next.Build())
	if err != nil {
		return err
	}
	p := out.printer()
	p.result(true, result.Mapping, func() {
		for _, wire := range slices.Sorted(maps.Keys(result.Mapping)) {
			fmt.Fprintf(p, "%s  %s: %s\n", wire, result.Mapping[wire].Name, result.Mapping[wire].Evidence)
		}
	})
	err = p.finish(nil, "")
	for _, tie := range result.Ties {
		fmt.Fprintf(aside, "unmatched: %s has %d candidates %v\n", tie.Name, tie.Count, tie.Candidates)
	}
	fmt.Fprintf(aside, "%d messages are named, and %d are left unmatched.\n", result.Messages, len(result.Ties))
	return err
}
