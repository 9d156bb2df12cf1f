package gamedata

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	classColumn = "unityClass"
	partsSuffix = "_parts"
)

// jsonFile reads a list of records, the client's raw export, or a language file.
type jsonFile struct {
	*jsontext.Decoder
	table string
	take  sink

	cells   []cell
	nested  bytes.Buffer
	encoder jsontext.Encoder
	// listed holds the rids of an export's own records. Its other objects are parts of those.
	listed map[string]bool
}

var errShape = errors.New("this JSON is not a list of records, a raw export with references.RefIds, or a language file with entries")

func scanJSON(in *bounded, table string, take sink) error {
	f := &jsonFile{Decoder: jsontext.NewDecoder(in), table: table, take: take}
	in.parsed = f.InputOffset
	err := f.read()
	if err == nil {
		if _, end := f.ReadToken(); !errors.Is(end, io.EOF) {
			err = errors.New("more follows the end of the JSON")
		}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON is cut short")
	} else if ok {
		return fmt.Errorf("the JSON is broken at byte %d, in %s: %w", syntax.ByteOffset, syntax.JSONPointer, syntax.Err)
	} else if err != nil && f.StackPointer() != "" {
		return fmt.Errorf("at %s: %w", f.StackPointer(), err)
	}
	return err
}

func (f *jsonFile) read() error {
	if f.PeekKind() == '[' {
		return f.elements(func() error {
			f.cells = f.cells[:0]
			if err := f.members(f.addCell); err != nil {
				return err
			}
			return f.take(f.table, f.cells)
		})
	}
	known := false
	err := f.members(func(name string) error {
		switch name {
		case "objectsById":
			return f.within("m_values", func() error { return f.within("Array", f.readListed) })
		case "references":
			known = true
			return f.within("RefIds", func() error { return f.elements(f.readReference) })
		case "entries":
			known = true
			return f.members(f.readText)
		default:
			return f.SkipValue()
		}
	})
	if err == nil && !known {
		return errShape
	}
	return err
}

func (f *jsonFile) open(want jsontext.Kind) error {
	token, err := f.ReadToken()
	if err == nil && token.Kind() != want {
		return errShape
	}
	return err
}

func (f *jsonFile) each(opening, closing jsontext.Kind, read func() error) error {
	err := f.open(opening)
	for err == nil && f.PeekKind() != closing {
		err = read()
	}
	if err != nil {
		return err
	}
	return f.open(closing)
}

func (f *jsonFile) elements(read func() error) error { return f.each('[', ']', read) }

func (f *jsonFile) members(read func(name string) error) error {
	return f.each('{', '}', func() error {
		name, err := f.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// within reads one member of an object.
func (f *jsonFile) within(wanted string, read func() error) error {
	return f.members(func(name string) error {
		if name == wanted {
			return read()
		}
		return f.SkipValue()
	})
}

func (f *jsonFile) readListed() error {
	f.listed = map[string]bool{}
	return f.elements(func() error {
		var entry struct {
			RID jsontext.Value `json:"rid"`
		}
		err := json.UnmarshalDecode(f.Decoder, &entry)
		f.listed[string(entry.RID)] = true
		return err
	})
}

func (f *jsonFile) readReference() error {
	f.cells = f.cells[:0]
	table, hasData := f.table, false
	err := f.members(func(name string) error {
		switch {
		case name == "data" && f.PeekKind() == '{':
			return f.members(func(name string) error { hasData = true; return f.addCell(name) })
		case name == "type":
			return f.within("class", func() error { return f.addCell(classColumn) })
		case name == "rid":
			err := f.addCell(name)
			if err == nil && f.listed != nil && !f.listed[f.cells[len(f.cells)-1].text] {
				table += partsSuffix
			}
			return err
		default:
			return f.SkipValue()
		}
	})
	if err != nil || !hasData {
		return err
	}
	return f.take(table, f.cells)
}

func (f *jsonFile) readText(id string) error {
	if numberKind(id) != integer || f.PeekKind() == '{' || f.PeekKind() == '[' {
		return errors.New("a language file's entries pair numbers with texts")
	}
	f.cells = append(f.cells[:0], cell{"language", text, f.table}, cell{"id", integer, id})
	if err := f.addCell("text"); err != nil || f.cells[2].kind == 0 {
		return err
	}
	return f.take(textsTable, f.cells)
}

// addCell reads a value. A list or an object stays JSON, which SQL can look into.
func (f *jsonFile) addCell(column string) error {
	if kind := f.PeekKind(); kind == '{' || kind == '[' {
		f.nested.Reset()
		f.encoder.Reset(&f.nested)
		err := f.copyValue()
		f.cells = append(f.cells, cell{column, text, strings.TrimSuffix(f.nested.String(), "\n")})
		return err
	}
	token, err := f.ReadToken()
	if err != nil {
		return err
	}
	c := cell{column: column, text: token.String()}
	switch token.Kind() {
	case '"':
		c.kind = text
	case 't', 'f':
		c.kind = boolean
	case '0':
		c.kind = numberKind(c.text)
	}
	f.cells = append(f.cells, c)
	return nil
}

// copyValue copies a value, without the {"Array": …} that Unity wraps each list in.
func (f *jsonFile) copyValue() error {
	if f.nested.Len() > maxRowBytes {
		return errRowTooLarge
	}
	switch f.PeekKind() {
	case '[':
		return cmp.Or(f.encoder.WriteToken(jsontext.BeginArray), f.elements(f.copyValue), f.encoder.WriteToken(jsontext.EndArray))
	case '{':
		return f.copyObject()
	}
	token, err := f.ReadToken()
	if err != nil {
		return err
	}
	return f.encoder.WriteToken(token)
}

func (f *jsonFile) copyObject() error {
	members, wraps := 0, false
	err := f.members(func(name string) (err error) {
		switch members++; {
		case wraps:
			return errors.New("an object has more than its Array")
		case members == 1 && name == "Array" && f.PeekKind() == '[':
			wraps = true
			return f.copyValue()
		case members == 1:
			err = f.encoder.WriteToken(jsontext.BeginObject)
		}
		if err = errors.Join(err, f.encoder.WriteToken(jsontext.String(name))); err != nil {
			return err
		}
		return f.copyValue()
	})
	switch {
	case err != nil || wraps:
		return err
	case members == 0:
		return f.encoder.WriteValue(jsontext.Value("{}"))
	default:
		return f.encoder.WriteToken(jsontext.EndObject)
	}
}

// numberKind is text for a number that SQLite could not hold, such as an integer beyond 64 bits.
func numberKind(number string) kind {
	if _, err := strconv.ParseInt(number, 10, 64); err == nil {
		return integer
	}
	if _, err := strconv.ParseFloat(number, 64); err == nil && strings.ContainsAny(number, ".eE") {
		return decimal
	}
	return text
}
