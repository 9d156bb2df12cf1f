package gamedata_test

import (
	"os"
	"strings"
	"testing"

	"github.com/missive/missive/internal/gamedata"
	"github.com/missive/missive/internal/testkit"
)

func TestADroppedTableGivesItsRoomBack(t *testing.T) {
	folder := t.TempDir()
	data := testkit.Must(gamedata.Open(t.Context(), folder))
	defer func() { testkit.Must(0, data.Close()) }()
	taken := func() (bytes int64) {
		for _, file := range testkit.Must(os.ReadDir(folder)) {
			bytes += testkit.Must(file.Info()).Size()
		}
		return bytes
	}
	before := taken()
	rows := "id,name\n" + strings.Repeat("1,"+strings.Repeat("x", 1000)+"\n", 200)
	testkit.Must(data.Import(t.Context(), "big", strings.NewReader(rows), func(int64, int64) {}))
	testkit.Must(0, data.Drop(t.Context(), "big"))
	if after := taken(); after != before {
		t.Errorf("the folder went from %d bytes to %d", before, after)
	}
}
