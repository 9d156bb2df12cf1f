package versions

import (
	"slices"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/validate"
)

// Impact is the difference between two versions, and what it means for what the user has stored.
type Impact struct {
	catalogue.Difference
	SavedMessages []BrokenMessage   `json:"savedMessages" doc:"The saved messages that pass with the old version and not with the new."`
	Packages      []library.Mention `json:"packages" doc:"The packages that name a message that is removed or changed."`
}

// BrokenMessage is a saved message that no longer passes.
type BrokenMessage struct {
	Title    string `json:"title"`
	Problems string `json:"problems"`
}

// Compare compares two versions. packages may be nil.
func Compare(old, next *catalogue.Catalogue, saved []store.SavedMessage, packages *library.Library) (impact Impact, err error) {
	impact.Difference = catalogue.Diff(old.Build(), next.Build())
	for _, m := range saved {
		draft := validate.Draft{Name: m.Name, Fields: m.Fields}
		if _, err := validate.New(old).Check(draft); err != nil {
			continue
		}
		if _, err := validate.New(next).Check(draft); err != nil {
			impact.SavedMessages = append(impact.SavedMessages, BrokenMessage{m.Title, err.Error()})
		}
	}
	var affected []string
	for _, change := range slices.Concat(impact.Removed, impact.Changed) {
		if !change.Login {
			affected = append(affected, change.Name)
		}
	}
	if packages != nil {
		impact.Packages, err = packages.Mentioning(affected)
	}
	return impact, err
}
