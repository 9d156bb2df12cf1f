package gamedata

import (
	"database/sql/driver"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"modernc.org/sqlite"
)

func init() {
	sqlite.MustRegisterDeterministicScalarFunction("fold", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		if text, ok := args[0].(string); ok {
			return fold(text), nil
		}
		return args[0], nil
	})
	sqlite.MustRegisterDeterministicScalarFunction("has_words", 2, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		text, _ := args[0].(string)
		words, _ := args[1].(string)
		text = fold(text)
		return !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !strings.Contains(text, word) }), nil
	})
}

var plainLetters = strings.NewReplacer("œ", "oe", "æ", "ae", "ß", "ss", "’", "'")

// fold returns a text in small letters and without accents.
func fold(text string) string {
	folded, table := make([]byte, 0, 64), latin()
	for _, r := range text {
		if int(r) >= len(table) {
			return foldAny(text)
		}
		folded = append(folded, table[r]...)
	}
	return string(folded)
}

// latin holds the letters of the game's languages, folded: a search folds every row.
var latin = sync.OnceValue(func() (table []string) {
	for r := range rune(0x180) {
		table = append(table, foldAny(string(r)))
	}
	return table
})

func foldAny(text string) string {
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text)))
}
