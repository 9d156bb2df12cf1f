package catalogue

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// splitWords cuts text at punctuation and at the capitals of CamelCase, and
// lowers the case.
func splitWords(text string) []string {
	var words []string
	for _, chunk := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes, start := []rune(chunk), 0
		for i := 1; i <= len(runes); i++ {
			if i == len(runes) || unicode.IsUpper(runes[i]) &&
				(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
				words, start = append(words, strings.ToLower(string(runes[start:i]))), i
			}
		}
	}
	return words
}

// stemmer reduces words to their stems, and remembers them: a build uses a few
// words many times.
type stemmer map[string]string

func (s stemmer) stem(word string) string {
	if s[word] == "" {
		s[word] = english.Stem(word, true)
		if root, ok := roots[s[word]]; ok {
			s[word] = root
		}
	}
	return s[word]
}

func (s stemmer) stems(text string) []string {
	var stems []string
	for _, word := range splitWords(text) {
		if stem := s.stem(word); !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return stems
}

// roots joins the forms of a word that the stemmer leaves apart.
var roots = map[string]string{
	"movement": "move", "creation": "creat", "modif": "modifi", "info": "inform",
	"bought": "buy", "sold": "sell", "left": "leav", "identif": "identifi",
}

// fillers say nothing about what a message is for.
var fillers = strings.Fields("a an the to of on in at for from with and or my me i it is how do can want")

// gameWords gives the protocol's word for a player's, both as stems.
var gameWords = map[string][]string{
	"item": {"object"}, "object": {"item"},
	"walk": {"move"}, "run": {"move"}, "go": {"move", "chang"},
	"say": {"chat"}, "speak": {"chat"}, "talk": {"chat", "dialog"}, "whisper": {"privat"}, "pm": {"privat"},
	"trade": {"exchang"}, "market": {"bid"}, "auction": {"bid"}, "bank": {"storag"},
	"money": {"kama"}, "gold": {"kama"},
	"group": {"parti"}, "combat": {"fight"}, "battl": {"fight"},
	"login": {"identifi"}, "player": {"charact"},
	"remov": {"delet"}, "delet": {"remov"}, "destroy": {"delet"},
	"quit": {"leav", "exit"}, "leav": {"quit", "exit"}, "end": {"finish"},
	"choos": {"select"}, "harvest": {"interact"}, "zaap": {"teleport"},
}
