package catalogue

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/missive/missive/protocol"
)

// How much a word counts, by where a message has it.
const (
	inName      = 1.0
	inNote      = 0.8
	inPackage   = 0.4
	inField     = 0.35
	inComment   = 0.35
	inEnumValue = 0.25
	inNested    = 0.15 // a field of a field
)

// How much a word counts, by how it relates to the word that was typed.
const (
	asSynonym = 0.85
	asTypo    = 0.8
	asPrefix  = 0.6
)

const maxQueryWords = 16

// kindWeight puts what can be sent first: that is what most searches are for.
var kindWeight = map[protocol.Kind]float64{
	protocol.Request: 1, protocol.Unknown: 0.95, protocol.Event: 0.75, protocol.Response: 0.7, protocol.Type: 0.5,
}

// prior also favours everyday messages, which are the starter's, and sets back
// the login server's, which bots send by themselves.
func prior(m *protocol.Message) float64 {
	const everyday, login = 1.1, 0.8
	switch {
	case m.Login:
		return login * kindWeight[m.Kind]
	case protocol.Starter().Message(m.FullName) != nil:
		return everyday * kindWeight[m.Kind]
	default:
		return kindWeight[m.Kind]
	}
}

type wordIndex struct {
	stems     map[string]string          // every word as written, to its stem
	weights   map[string]map[int]float64 // stem, to Message.Index, to its best place
	nameWords []int                      // by Message.Index, how many words its name has
}

func indexWords(build *protocol.Build, notes map[string]string) *wordIndex {
	stems := stemmer{}
	index := &wordIndex{stems, map[string]map[int]float64{}, make([]int, len(build.Messages))}
	stemsOf := map[string][]string{}
	for _, m := range build.Messages {
		add := func(text string, weight float64) {
			if stemsOf[text] == nil {
				stemsOf[text] = stems.stems(text)
			}
			for _, stem := range stemsOf[text] {
				if index.weights[stem] == nil {
					index.weights[stem] = map[int]float64{}
				}
				index.weights[stem][m.Index] = max(index.weights[stem][m.Index], weight)
			}
		}
		localName := strings.TrimPrefix(m.FullName, m.Package+".")
		add(localName, inName)
		index.nameWords[m.Index] = max(len(stemsOf[localName]), 1)
		add(topic(m), inPackage)
		add(about(m), inComment)
		add(notes[ClearName(m)], inNote)
		for i := range m.Fields {
			f := m.Fields[i].Value()
			add(m.Fields[i].Name, inField)
			add(m.Fields[i].Comment, inNested)
			if f.Enum != nil {
				for _, value := range f.Enum.Values {
					add(value.Name, inEnumValue)
				}
			}
			if f.Message != nil {
				for j := range f.Message.Fields {
					add(f.Message.Fields[j].Name, inNested)
				}
			}
		}
	}
	return index
}

// topic is the part of a message's package that sets it apart from the others.
func topic(m *protocol.Message) string {
	if m.Login {
		return "login"
	}
	if _, own, ok := strings.Cut(m.Package, ".protocol"); ok {
		return own
	}
	return m.Package
}

// Search returns the messages that fit some words, best first. It looks in
// names, packages, fields, enum values and comments, and bears a typo, the
// start of a word, other forms of it, and a player's word for it.
func (c *Catalogue) Search(query string) []*protocol.Message { return c.search(c.words(), query) }

// SearchWith returns a [Catalogue.Search] that also looks in some notes, which go by [ClearName].
func (c *Catalogue) SearchWith(notes map[string]string) func(query string) []*protocol.Message {
	if len(notes) == 0 {
		return c.Search
	}
	index := indexWords(c.build, notes)
	return func(query string) []*protocol.Message { return c.search(index, query) }
}

func (c *Catalogue) search(index *wordIndex, query string) []*protocol.Message {
	type hit struct {
		score  float64
		words  int
		inName int
	}
	messages := c.build.Messages
	hits := map[int]hit{}
	words := queryWords(query)
	for _, word := range words {
		weights, named := index.match(word)
		rarity := math.Log(2 + float64(len(messages))/float64(1+len(named)+len(weights)/4))
		for i, weight := range weights {
			h := hits[i]
			h.score += weight * rarity
			h.words++
			if named[i] {
				h.inName++
			}
			hits[i] = h
		}
	}
	scores := map[*protocol.Message]float64{}
	for i, h := range hits {
		share := float64(h.words) / float64(len(words))
		nameShare := min(float64(h.inName)/float64(index.nameWords[i]), 1)
		if m := messages[i]; !m.InEnvelope {
			scores[m] = h.score * share * (1 + nameShare/2) * prior(m)
		}
	}
	// A whole name comes first, unless it is just a word, as "ping" is.
	for _, m := range c.names.Find(strings.TrimSpace(query)) {
		if index.nameWords[m.Index] > 1 || m.Name == query || m.Kind == protocol.Unknown {
			scores[m] = math.Inf(1)
		}
	}
	found := make([]*protocol.Message, 0, len(scores))
	for m := range scores {
		found = append(found, m)
	}
	slices.SortFunc(found, func(x, y *protocol.Message) int {
		return cmp.Or(cmp.Compare(scores[y], scores[x]), len(x.Name)-len(y.Name), x.Index-y.Index)
	})
	return found
}

func queryWords(query string) []string {
	all := splitWords(query)
	words := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(fillers, word) })
	if len(words) == 0 {
		words = all
	}
	return words[:min(len(words), maxQueryWords)]
}

// match weighs every message for one typed word, and says which have it in their name.
func (index *wordIndex) match(typed string) (weights map[int]float64, named map[int]bool) {
	weights, named = map[int]float64{}, map[int]bool{}
	for stem, likeness := range index.readings(typed) {
		for i, place := range index.weights[stem] {
			weights[i] = max(weights[i], likeness*place)
			if place == inName {
				named[i] = true
			}
		}
	}
	return weights, named
}

// readings returns the stems that a typed word may stand for.
func (index *wordIndex) readings(typed string) map[string]float64 {
	stem := stemmer{}.stem(typed)
	readings := map[string]float64{stem: 1}
	for _, synonym := range gameWords[stem] {
		readings[synonym] = asSynonym
	}
	known := index.weights[stem] != nil || gameWords[stem] != nil
	tolerance := min(len(typed)/4, 2)
	for word, itsStem := range index.stems {
		switch {
		case !known && editDistance(typed, word, tolerance) <= tolerance:
			readings[itsStem] = max(readings[itsStem], asTypo)
		case (!known || len(typed) >= 4) && strings.HasPrefix(word, typed):
			readings[itsStem] = max(readings[itsStem], asPrefix)
		}
	}
	return readings
}
