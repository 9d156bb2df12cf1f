package validate

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/missive/missive/protocol"
)

// From firstInexact up, a double holds only some integers: 2^53+1 arrives from
// JavaScript as 2^53.
const firstInexact = 1 << 53

var (
	errNotNumber = errors.New("not a number")
	errFraction  = errors.New("not a whole number")
	errTooLarge  = errors.New("beyond 64 bits")
)

// wholeNumber is an integer of up to 64 bits and a sign.
type wholeNumber struct {
	magnitude uint64
	negative  bool
}

func (n wholeNumber) fits(bits int, signed bool) bool {
	least, most := limits(bits, signed)
	if n.negative {
		return n.magnitude <= uint64(-least)
	}
	return n.magnitude <= most
}

// bits returns n in two's complement.
func (n wholeNumber) bits() uint64 {
	if n.negative {
		return -n.magnitude
	}
	return n.magnitude
}

func limits(bits int, signed bool) (least int64, most uint64) {
	if signed {
		return -1 << (bits - 1), 1<<(bits-1) - 1
	}
	return 0, math.MaxUint64 >> (64 - bits)
}

// parseInteger reads a number in JSON's syntax, exactly.
func parseInteger(text []byte) (n wholeNumber, err error) {
	const safeDigits = 19 // cannot overflow
	digits := text
	if n.negative = len(text) > 0 && text[0] == '-'; n.negative {
		digits = text[1:]
	}
	if len(digits) == 0 || len(digits) > safeDigits || digits[0] == '0' && len(digits) > 1 {
		return parseScientific(text)
	}
	for _, c := range digits {
		if c < '0' || c > '9' {
			return parseScientific(text)
		}
		n.magnitude = n.magnitude*10 + uint64(c-'0')
	}
	return n, nil
}

// parseScientific reads an integer that may have a point or an exponent, by
// moving digits, so that nothing is rounded.
func parseScientific(text []byte) (n wholeNumber, err error) {
	const maxDigits = 20
	if !isNumber(text) {
		return n, errNotNumber
	}
	mantissa, exponentText, _ := strings.Cut(strings.ToLower(string(text)), "e")
	mantissa, n.negative = strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, _ := strconv.ParseInt(exponentText, 10, 32) // 0 when absent, clamped when huge
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	switch zeros := exponent + int64(len(padded)-len(digits)-len(fraction)); {
	case digits == "":
		return n, nil
	case zeros < 0:
		return n, errFraction
	case zeros <= maxDigits:
		if n.magnitude, err = strconv.ParseUint(digits+strings.Repeat("0", int(zeros)), 10, 64); err == nil {
			return n, nil
		}
	}
	return n, errTooLarge
}

func isNumber(text []byte) bool {
	value := jsontext.Value(text)
	return value.Kind() == '0' && len(bytes.TrimSpace(text)) == len(text) && value.IsValid()
}

// numberText returns the digits of a number that may be in quotes.
func (e *encoder) numberText(value jsontext.Value) (text []byte, ok bool) {
	if value[0] == '"' {
		return e.unquote(value)
	}
	return value, true
}

func (e *encoder) integer(f *protocol.Field, value jsontext.Value) uint64 {
	text, ok := e.numberText(value)
	if !ok {
		return 0
	}
	n, err := parseInteger(text)
	switch bits, signed := f.IntegerRange(); {
	case err == nil && n.fits(bits, signed):
		if n.magnitude >= firstInexact && value[0] != '"' {
			e.report("%s is too large to be exact as a JSON number (2^53 and beyond); write it as a string, in quotes", describe(value))
		}
	case errors.Is(err, errNotNumber):
		e.mismatch(value, f)
	case errors.Is(err, errFraction):
		e.report("expected %s, found %s, which has a fraction", e.expectation(f), describe(value))
	default:
		least, most := limits(bits, signed)
		e.report("%s does not fit this %s, which goes from %d to %d", describe(value), f.Type, least, most)
	}
	return n.bits()
}

func (e *encoder) float(f *protocol.Field, value jsontext.Value) uint64 {
	text, ok := e.numberText(value)
	if !ok {
		return 0
	}
	named := string(text) == "NaN" || string(text) == "Infinity" || string(text) == "-Infinity"
	if value.Kind() != '0' && !named && !isNumber(text) {
		e.mismatch(value, f)
		return 0
	}
	bits := 64
	if f.Type == protoreflect.FloatKind {
		bits = 32
	}
	number, err := strconv.ParseFloat(string(text), bits)
	if err != nil {
		e.report("%s is too large for a %s", describe(value), f.Type)
	} else if number == 0 {
		if _, err := parseInteger(text); err != nil {
			e.report("%s is too small for a %s, and would become 0", describe(value), f.Type)
		}
	}
	if bits == 32 {
		return uint64(math.Float32bits(float32(number)))
	}
	return math.Float64bits(number)
}
