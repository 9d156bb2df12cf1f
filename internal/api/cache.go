package api

import (
	"fmt"

	"github.com/dgraph-io/ristretto/v2"
)

const cacheBytes = 32 << 20

// Cache keeps what is costly to work out and the same for as long as a
// catalogue is, or a gate with its rules.
type Cache struct {
	entries *ristretto.Cache[string, cached]
}

type cached struct {
	// Holding what it is from keeps that address, which is in the key, from being reused.
	from, value any
}

// NewCache returns an empty cache, to be closed.
func NewCache() (*Cache, error) {
	entries, err := ristretto.NewCache(&ristretto.Config[string, cached]{NumCounters: 100_000, MaxCost: cacheBytes, BufferItems: 64})
	return &Cache{entries}, err
}

// Close stops the cache's goroutines.
func (c *Cache) Close() { c.entries.Close() }

// remember returns what work gave for a key, running it if need be. work also
// says about how many bytes its value holds.
func remember[From, T any](c *Cache, from *From, key string, work func() (T, int)) T {
	key = fmt.Sprintf("%p %s", from, key)
	if entry, ok := c.entries.Get(key); ok && entry.from == from {
		return entry.value.(T)
	}
	value, size := work()
	c.entries.Set(key, cached{from, value}, int64(size))
	return value
}
