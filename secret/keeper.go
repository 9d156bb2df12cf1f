package secret

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
)

const (
	// A secret this long is blanked wherever its bytes stand. A shorter one
	// could be chance, and is blanked only as a whole value.
	longSecret = 8
	// maxSeen bounds the secrets remembered from sockets.
	maxSeen     = 20_000
	maxSeenSize = 4096
	blank       = '*'
)

// Keeper knows the secrets in use. The zero value is ready, and it is safe for
// concurrent use.
type Keeper struct {
	mu    sync.RWMutex
	known map[string]bool     // true when held, false when only seen
	seen  []string            // oldest first
	long  map[uint64][]string // by their first bytes
	// starts counts long secrets by a hash of their first bytes, so that a
	// scan rarely needs the map.
	starts [1 << 16]uint16
}

// Hold makes the keeper blank a secret for as long as it lives.
func (k *Keeper) Hold(secret Text) {
	if secret.IsSet() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.add(secret.Reveal())
		k.known[secret.Reveal()] = true
	}
}

// remember notes a secret that crossed a socket, and forgets the oldest.
func (k *Keeper) remember(value string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(value) < longSecret || len(value) > maxSeenSize || !k.add(value) {
		return
	}
	if k.seen = append(k.seen, value); len(k.seen) <= maxSeen {
		return
	}
	oldest := k.seen[0]
	if k.seen = k.seen[1:]; !k.known[oldest] {
		delete(k.known, oldest)
		start := binary.LittleEndian.Uint64([]byte(oldest))
		if k.long[start] = slices.DeleteFunc(k.long[start], func(s string) bool { return s == oldest }); len(k.long[start]) == 0 {
			delete(k.long, start)
		}
		k.starts[bucket(start)]--
	}
}

func (k *Keeper) add(value string) (isNew bool) {
	if _, known := k.known[value]; known {
		return false
	}
	if k.known == nil {
		k.known, k.long = map[string]bool{}, map[uint64][]string{}
	}
	k.known[value] = false
	if len(value) >= longSecret {
		start := binary.LittleEndian.Uint64([]byte(value))
		k.long[start] = append(k.long[start], value)
		k.starts[bucket(start)]++
	}
	return true
}

func bucket(start uint64) uint16 { return uint16(start * 0x9E3779B97F4A7C15 >> 48) }

// span is a stretch of bytes to blank.
type span struct{ start, end int }

// findLong returns where long secrets stand in data. The caller holds the lock.
func (k *Keeper) findLong(data []byte) (spans []span) {
	for i := 0; len(k.long) > 0 && i+longSecret <= len(data); i++ {
		start := binary.LittleEndian.Uint64(data[i:])
		if k.starts[bucket(start)] == 0 {
			continue
		}
		for _, secret := range k.long[start] {
			if end := i + len(secret); end <= len(data) && string(data[i:end]) == secret {
				spans = append(spans, span{i, end})
			}
		}
	}
	return spans
}

// blanked returns data itself, or a copy with the spans overwritten.
func blanked(data []byte, spans []span) []byte {
	if len(spans) > 0 {
		data = bytes.Clone(data)
	}
	for _, s := range spans {
		for i := s.start; i < s.end; i++ {
			data[i] = blank
		}
	}
	return data
}

// Scrub blanks the known secrets in a text.
func (k *Keeper) Scrub(text string) string {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return string(blanked([]byte(text), k.findLong([]byte(text))))
}
