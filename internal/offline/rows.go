package offline

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/gamedata"
)

// Rows prints what a query gave, each value as JSON so that none can steer a terminal.
func Rows(result gamedata.Result, out Output, aside io.Writer) (err error) {
	if result.Note != "" {
		Warn(aside, []string{result.Note})
	}
	p := out.printer()
	p.result(true, result, func() {
		table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, strings.Join(result.Columns, "\t"))
		for _, row := range result.Rows {
			cells := make([]string, len(row))
			for i, value := range row {
				text, _ := json.Marshal(value) // it came as JSON
				cells[i] = string(text)
			}
			fmt.Fprintln(table, strings.Join(cells, "\t"))
		}
		err = table.Flush()
	})
	return p.finish(err, "")
}
