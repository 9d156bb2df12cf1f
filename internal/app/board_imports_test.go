package app_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/missive/missive/internal/galaxy"
	"github.com/missive/missive/internal/testkit"
)

func TestBoardInstallsFromGalaxy(t *testing.T) {
	source, site := t.TempDir(), t.TempDir()
	publish := func(version string) {
		writeFiles(source, map[string]string{"miner/main.js": "log(1)", "miner/manifest.json": `{"version":"` + version + `"}`})
		testkit.Must(galaxy.Build(source, site))
	}
	publish("1.0.0")
	host := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer host.Close()
	s := start(t, "galaxy.index="+host.URL+"/index.json", "downloads.allowedHosts="+host.Listener.Addr().String())
	b := browse(t, s.url, "packages")
	b.click(".galaxy button", "Install")
	b.sees(".galaxy .badge", "installed")
	b.sees("td a", "miner")

	publish("2.0.0")
	b.click("tr:has([href='#/packages/miner']) button", "Delete")
	b.click("dialog button", "Delete")
	b.sees(".galaxy tr", "2.0.0")
	writeFiles(site, map[string]string{"miner-2.0.0.zip": "not what the index names"})
	b.click(".galaxy button", "Install")
	b.sees(".galaxy .failure", "checksum")

	publish("3.0.0")
	s.does("POST /api/packages", `{"name":"miner","files":{"main.js":"log('mine')"}}`)
	b.goTo("packages/miner")
	b.sees("textarea", "mine")
	b.goTo("packages")
	b.sees(".galaxy .badge", "edited here")
	b.click(".galaxy td button", "")
	b.click("dialog button", "Install")
	b.sees(".galaxy .badge", "installed")
	b.sees("td a", "miner-edited-1")
}

func TestBoardImportsAZip(t *testing.T) {
	s := start(t)
	b := browse(t, s.url, "packages")
	b.click("button", "Import")
	b.choose("notes.zip", "plain text")
	b.click("dialog button", "Import")
	b.sees("dialog .failure", "not a zip")
	b.choose("greeter-1.2.0 (1).zip", zipOf("main.js", "log('imported')"))
	b.click("dialog button", "Import")
	b.sees("dialog .failure", "greeter already exists")
	b.click("dialog [name=replace]", "")
	b.click("dialog button", "Import")
	testkit.Eventually(t, "the dialog closes", func() bool { return b.count("dialog") == 0 })
	b.click("td a", "greeter")
	b.sees("textarea", "log('imported')")
}

func TestBoardImportsAndQueriesGameData(t *testing.T) {
	b := browse(t, start(t).url, "data")
	b.click("button", "Import")
	b.fill("dialog [name=name]", "prices")
	b.choose("first try.csv", "id,price\n1,\"1,500\"\n2,3\n")
	b.click("dialog button", "Import")
	b.sees("dialog .failure", "in the column price")
	b.choose("second try.csv", "id,name\n1,Épée\n2,<b>Bow\n")
	b.click("dialog button", "Import")
	b.sees(".toasts", "Imported prices: 2 rows.")

	b.fill("[aria-label=SQL]", "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 250) SELECT 'row ' || i FROM n")
	b.click("button", "Run")
	b.click("button", "Show more (50 left)")
	b.sees(".rows td", "row 250")
	b.click("td a", "prices")
	b.sees(".rows td", "<b>Bow")
}
