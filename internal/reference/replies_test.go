package reference

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

func TestCountsThatCannotBeSavedWaitForTheNextTime(t *testing.T) {
	folder := t.TempDir()
	stored := testkit.Must(store.Open(t.Context(), folder))
	beside := testkit.Must(sql.Open("sqlite", filepath.Join(folder, "missive.db")))
	defer func() { testkit.Must(0, errors.Join(stored.Close(), beside.Close())) }()
	replies, ping := testkit.Must(OpenReplies(stored)), testkit.Must(catalogue.New(protocol.Starter()).Lookup("PingRequest"))
	replies.count(ping, sends)

	testkit.Must(beside.Exec(`CREATE TRIGGER refusal BEFORE INSERT ON replies_seen BEGIN SELECT raise(ABORT, 'no room'); END`))
	if replies.Save() == nil {
		t.Fatal("the write was not refused")
	}
	testkit.Must(beside.Exec(`DROP TRIGGER refusal`))
	testkit.Must(0, replies.Save())
	if seen := testkit.Must(OpenReplies(stored)).After(ping); seen == nil || seen.Sent != 1 {
		t.Errorf("stored %v", seen)
	}
}
