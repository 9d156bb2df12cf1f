package gamedata

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/missive/missive/catalogue"
)

// truths are the words that spreadsheets write for the two values, in the game's languages.
var truths = map[string]bool{
	"true": true, "vrai": true, "wahr": true, "verdadero": true, "verdadeiro": true,
	"false": false, "faux": false, "falsch": false, "falso": false,
}

var (
	// A leading zero makes a code, which stays text.
	plainNumber   = regexp.MustCompile(`^-?(0|[1-9]\d*)([.,]\d+)?([eE][-+]?\d+)?$`)
	groupedNumber = regexp.MustCompile(`^-?[1-9]\d{0,2}(([,.'’ \x{a0}\x{202f}]\d{3}){2,}|['’ \x{a0}\x{202f}]\d{3})$`)
	unsureNumber  = regexp.MustCompile(`^-?[1-9]\d{0,2}[,.]\d{3}$`)
	// notQuiteNumber matches what spreadsheets leave in a column of numbers.
	notQuiteNumber = regexp.MustCompile(`(?i)^(n/?a|nan|null|none|-?inf|[-?]|#.+[!?a]|(sub)?totals?:?|sum|[-(]?\d[\d,.'’ \x{a0}\x{202f}]*\d[-)]?)$`)
)

func newCSVReader(in io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(in)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// filled trims a row's cells, and counts those that hold something.
func filled(row []string) (count int) {
	for i := range row {
		if row[i] = strings.TrimSpace(row[i]); row[i] != "" {
			count++
		}
	}
	return count
}

// sniff returns the separator that cuts most of a sample's rows alike, and the most cells that one of those fills.
func sniff(sample []byte) (separator rune, width int) {
	separator, most := ',', 0
	for _, candidate := range "\t;,|" {
		alike, widest := map[int]int{}, map[int]int{} // by a row's length
		reader := newCSVReader(bytes.NewReader(sample), candidate)
		for row, err := reader.Read(); !errors.Is(err, io.EOF); row, err = reader.Read() {
			if length := len(row); length > 1 && err == nil {
				alike[length]++
				if widest[length] = max(widest[length], filled(row)); alike[length] > most {
					most, separator, width = alike[length], candidate, widest[length]
				}
			}
		}
	}
	return separator, width
}

func scanCSV(in *bounded, sample []byte, table string, take sink) error {
	separator, width := sniff(sample)
	reader := newCSVReader(in, separator)
	in.parsed = reader.InputOffset
	var header []string
	var cells []cell
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch count := filled(row); {
		case slices.ContainsFunc(row, func(c string) bool { return !utf8.ValidString(c) || strings.ContainsRune(c, 0) }):
			err = errors.New("this is not UTF-8; save the file as CSV UTF-8")
		case slices.ContainsFunc(row, func(c string) bool { return strings.Count(c, "\r") > strings.Count(c, "\n") }):
			err = errors.New("its lines end in CR alone; save the file as CSV UTF-8, and not for Macintosh")
		case count == 0 || slices.Equal(row, header):
		case header == nil && count <= width/2: // a title
		case header == nil:
			header, err = row, checkHeader(row)
		default:
			if cells, err = appendCells(cells[:0], header, row, separator); err == nil {
				err = take(table, cells)
			}
		}
		if err != nil {
			line, _ := reader.FieldPos(0)
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func checkHeader(row []string) error {
	if i := slices.IndexFunc(row, plainNumber.MatchString); i >= 0 {
		return fmt.Errorf("this should be the header, but %s is no column's name; start the table with a row of names", row[i])
	}
	return nil
}

func appendCells(cells []cell, header, row []string, separator rune) ([]cell, error) {
	if len(row) == 1 && len(header) > 1 {
		return nil, fmt.Errorf("it has one cell, and the header has %d; remove notes from among the rows", len(header))
	}
	for i, content := range row {
		if i >= len(header) || header[i] == "" {
			if content != "" {
				return nil, fmt.Errorf("its cell %d, %s, is under no name in the header", i+1, catalogue.Quote(content))
			}
			continue
		}
		c := typed(header[i], content)
		if err := checkID(c, content); err != nil {
			return nil, err
		}
		// Those who separate by semicolons may group thousands by points.
		if c.kind == decimal && separator == ';' && unsureNumber.MatchString(content) {
			c.kind = unsurePoint
		}
		cells = append(cells, c)
	}
	for _, column := range header[min(len(row), len(header)):] {
		if column != "" {
			cells = append(cells, cell{column: column})
		}
	}
	return cells, nil
}

// checkID refuses an id that a spreadsheet has reformatted.
func checkID(c cell, content string) error {
	switch {
	case !strings.HasSuffix(strings.ToLower(c.column), "id"):
	case c.kind&(decimal|commaDecimal) != 0 && strings.ContainsAny(content, "eE"):
		return fmt.Errorf("a spreadsheet has rounded the id %s; format the column %s as text, and fill it again", content, c.column)
	case c.kind&text != 0 && groupedNumber.MatchString(content):
		return fmt.Errorf("the id %s has its digits grouped; save numbers with no grouping", content)
	}
	return nil
}

func typed(column, content string) cell {
	c := cell{column, text, content}
	switch _, isTruth := truths[strings.ToLower(content)]; {
	case content == "":
		c.kind = 0
	case isTruth:
		c.kind = boolean
	case strings.HasPrefix(content, "−") && plainNumber.MatchString(content[len("−"):]):
		return typed(column, "-"+content[len("−"):])
	case !plainNumber.MatchString(content):
		if strings.Trim(content, "0123456789") != "" {
			c.kind |= word
		}
	case !strings.Contains(content, ","):
		c.kind = numberKind(content)
	case unsureNumber.MatchString(content):
		c.kind = unsure
	default:
		c.kind = commaDecimal
	}
	return c
}
