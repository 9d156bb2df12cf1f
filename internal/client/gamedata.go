package client

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"
)

// Imported is a table that an import wrote.
type Imported struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
}

var notOfAName = regexp.MustCompile(`[^\pL\pN]+`)

// ImportData imports a file of game data, with a progress bar. By default the table has the file's name.
func (c *Client) ImportData(ctx context.Context, path, table string, bar io.Writer) ([]Imported, error) {
	if table == "" {
		table = strings.Trim(notOfAName.ReplaceAllString(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "_"), "_")
	}
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		return nil, fmt.Errorf("some of its rows are still in %s; close the program that has it open", log.Name())
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	content := io.ReadCloser(file)
	defer content.Close()
	now, err := Ask[downloadEvents](ctx, c, "watch-events", map[string]any{"kinds": "download", "wait": 0})
	if err != nil {
		return nil, err
	}
	following, ctx := errgroup.WithContext(ctx)
	var answer struct {
		Tables []Imported `json:"tables"`
	}
	following.Go(func() error {
		text, err := c.upload(ctx, "/game-data/tables/"+url.PathEscape(table)+"/import", content)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, &answer)
	})
	_ = c.follow(ctx, now.Next, table, bar) // the upload's own answer says how it went
	err = following.Wait()
	return answer.Tables, err
}
