package versions

import (
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/validate"
)

// Impact is the difference between two versions, and what it means for what the user has stored.
type Impact struct {
	catalogue.Difference
	SavedMessages []BrokenMessage `json:"savedMessages" doc:"The saved messages that pass with the old version and not with the new."`
}

// BrokenMessage is a saved message that no longer passes.
type BrokenMessage struct {
	Title    string `json:"title"`
	Problems string `json:"problems"`
}

// Compare compares two versions.
func Compare(old, next *catalogue.Catalogue, saved []store.SavedMessage) Impact {
	impact := Impact{Difference: catalogue.Diff(old.Build(), next.Build())}
	for _, m := range saved {
		draft := validate.Draft{Name: m.Name, Fields: m.Fields}
		if _, err := validate.New(old).Check(draft); err != nil {
			continue
		}
		if _, err := validate.New(next).Check(draft); err != nil {
			impact.SavedMessages = append(impact.SavedMessages, BrokenMessage{m.Title, err.Error()})
		}
	}
	return impact
}
