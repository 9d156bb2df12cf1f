package gamedata_test

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"

	"github.com/missive/missive/internal/gamedata"
	"github.com/missive/missive/internal/testkit"
)

type data struct {
	*gamedata.Data
	t      *testing.T
	folder string
}

func open(t *testing.T) data {
	folder := t.TempDir()
	d := testkit.Must(gamedata.Open(t.Context(), folder))
	t.Cleanup(func() { testkit.Must(0, d.Close()) })
	return data{d, t, folder}
}

func (d data) try(name, content string) error {
	_, err := d.Import(d.t.Context(), name, strings.NewReader(content), func(int64, int64) {})
	return err
}

func (d data) load(name, content string) {
	d.t.Helper()
	if err := d.try(name, content); err != nil {
		d.t.Fatalf("%.200q: %v", content, err)
	}
}

func rowsOf(result gamedata.Result, err error) string {
	if err != nil {
		return err.Error()
	}
	return string(testkit.Must(json.Marshal(result.Rows)))
}

func (d data) gives(query, want string) {
	d.t.Helper()
	if got := rowsOf(d.Query(d.t.Context(), query)); got != want {
		d.t.Errorf("%s\ngot  %s\nwant %s", query, got, want)
	}
}

func TestTheRealSamples(t *testing.T) {
	d := open(t)
	for name, file := range map[string]string{"items": "items.json", "maps": "maps.csv", "effects": "unity-effects.json"} {
		d.load(name, string(testkit.Must(os.ReadFile(testkit.Shared(t, "dofus/gamedata/"+file)))))
	}
	d.gives(`SELECT level, stats->>'$[0].minStat' FROM items WHERE dofusID = 70`, `[[8,10]]`)
	d.gives(`SELECT count(*), sum(outdoor), min(posX) FROM maps`, `[[20,16,-84]]`)
	d.gives(`SELECT rid, actionFiltersId FROM effects WHERE id = 97`, `[["5331998631683953731","[7,3]"]]`)
	testkit.Contains(t, rowsOf(d.Browse(t.Context(), "Items", "BUHO", 0, 5)), `[["70",`)
	names := d.Names([]byte(`{"map_id":"126092036","objects":[{"gid":"70","uid":77}]}`))
	if len(names) != 2 || names["map_id"] != "[-4,-33]" || names["objects[0].gid"] == "" {
		t.Errorf("the names are %v", names)
	}
}

func TestLanguageFilesAreJoinedInEitherOrder(t *testing.T) {
	const export = `{"objectsById":{"m_values":{"Array":[{"rid":9007199254740993}]}},"references":{"RefIds":[
		{"rid":9007199254740993,"type":{"class":"ItemData"},"data":{"id":7,"nameId":1,"descriptionId":"2","effects":{"Array":[{"rid":5,"on":{"Array":[]}}]}}},
		{"rid":5,"type":{"class":"Dice"},"data":{"sides":6}}, {"rid":-2,"type":{"class":""}}]}}`
	d := open(t)
	d.load("fr", `{"entries":{"1":"Épée de bois","2":"Légère"}}`)
	d.load("items", export)
	d.gives(`SELECT name, description, effects FROM items WHERE rid = 9007199254740993`, `[["Épée de bois","Légère","[{\"rid\":5,\"on\":[]}]"]]`)
	d.gives(`SELECT * FROM items_parts`, `[[5,"Dice",6]]`)
	testkit.Contains(t, rowsOf(d.Browse(t.Context(), "items", "bois EPEE", 0, 5)), "Légère")
	d.load("en", `{"entries":{"1":"Wooden Sword"}}`)
	d.gives(`SELECT name, description FROM items`, `[["Wooden Sword","Légère"]]`)
	if names := d.Names([]byte(`{"object_gid":7}`)); names["object_gid"] != "Wooden Sword" {
		t.Errorf("the names are %v", names)
	}
	d.load("items", `{"references":{"RefIds":[{"rid":1,"data":{"id":7}}]}}`)
	d.gives(`SELECT name FROM sqlite_schema WHERE name = 'items_parts'`, `[]`)
}

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	const clean = "id,name,weight,rare,code\n9007199254740993,\"Épée, fine\",1.5,true,007\n2,,20,false,12\n"
	const semicolons = "id;name;weight;rare;code\r\n9007199254740993;Épée, fine;1,5;VRAI;007\r\n2;;20;FAUX;12\r\n"
	d := open(t)
	for _, content := range []string{
		clean, "\uFEFF" + clean, "\n\n" + clean + ",,,,\n\n", "My items\n\n" + clean, "Items, all of them\n" + clean,
		semicolons, "sep=;\r\n" + semicolons, "Items;;;;\r\n;;;;\r\n" + semicolons, strings.ReplaceAll(semicolons, ";", " ; "),
		strings.ReplaceAll(semicolons, "\r", ";\r"), strings.ToUpper(clean[:24]) + clean[24:],
		testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(semicolons, ";", "\t"))),
		`[{"id":9007199254740993,"name":"\u00c9pée, fine","weight":1.5,"rare":true,"code":"007"},{"id":2,"weight":20,"rare":false,"code":12}]`,
	} {
		d.load("things", content)
		d.gives(`SELECT * FROM things`, `[["9007199254740993","Épée, fine",1.5,1,"007"],[2,null,20,0,"12"]]`)
	}
}

func TestATypesetMinusIsOne(t *testing.T) {
	d := open(t)
	d.load("things", "x\n−4\n")
	d.gives(`SELECT x FROM things`, `[[-4]]`)
}

func TestAnyTableComesBackAsItWas(t *testing.T) {
	d := open(t)
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("aé ,;|\t\"'\n")
	for range 200 {
		var file bytes.Buffer
		writer := csv.NewWriter(&file)
		writer.Comma, writer.UseCRLF = rune(",;\t|"[random.IntN(4)]), random.IntN(2) == 0
		rows, want := [][]string{{"id", "name"}}, [][]any{}
		for i := range 1 + random.IntN(8) {
			name := "x"
			for range random.IntN(9) {
				name += string(letters[random.IntN(len(letters))])
			}
			rows, want = append(rows, []string{fmt.Sprint(i), name + "x"}), append(want, []any{i, name + "x"})
		}
		testkit.Must(0, writer.WriteAll(rows))
		d.load("things", file.String())
		d.gives("SELECT * FROM things", string(testkit.Must(json.Marshal(want))))
	}
}

func TestAFailedImportSaysWhyAndLeavesTheOldTables(t *testing.T) {
	d := open(t)
	for content, says := range map[string]string{
		"":                         "empty",
		"id,name\n":                "no rows",
		"1,Sword\n2,Hat\n":         "line 1: this should be the header",
		"id,name\n1,\xc9p\xe9e\n":  "line 2: this is not UTF-8",
		"id,name\n1,a,b\n":         `line 2: its cell 3, "b", is under no name`,
		"id,name\n1,a\nTotal: 1\n": "line 3: it has one cell",
		"id,n\n1,1\n2,1\n3,1\n4,1\n5,1\nTotal,5\n":                 `holds numbers, but also "Total"`,
		"id,n\n1,5\n2,n/a\n":                                       `but also "n/a"`,
		"id;n\n1;250\n2;1 500\n":                                   `but also "1 500"`,
		"id;n\n1;250\n2;1.500\n":                                   "decimals or thousands",
		"name,type\nSword,weapon\nCap, big, red,hat\nAxe,weapon\n": "line 3: its cell 3",
		"id,ID\n1,2\n":                                             "two columns are named ID",
		"id;price\n1;1,500\n":                                      "decimals or thousands",
		"id,name\n5.332E+18,a\n":                                   "has rounded the id",
		"id,name\n1,\"a\n":                                         `extraneous or missing "`,
		"PK\x03\x04":                                               "save the sheet as CSV",
		`[{"id":1},{"id":`:                                         "cut short",
		`[{"id":1},2]`:                                             "not a list of records",
		`{"items":[{"id":1}]}`:                                     "not a list of records",
		`[{"id":1}] [{"id":2}]`:                                    "more follows",
		"SQLite format 3\x00 broken":                               "not a database",
		`[{"id":1},{"name":"` + strings.Repeat("x", 2<<20) + `"}]`: "larger than 1 MiB",
		`[{"name":"` + strings.Repeat("x", 40<<20):                 "larger than 1 MiB",
	} {
		testkit.Contains(t, fmt.Sprint(d.try("spells", content)), "nothing was imported", says)
	}
	testkit.Contains(t, fmt.Sprint(d.try("missive_joined", "a\n1")), "Missive's own")
	d.gives(`SELECT name FROM spells WHERE id = 900001`, `[["Pebble"]]`)
}

func sqliteFile(t *testing.T, statements string) string {
	path := filepath.Join(t.TempDir(), "other.db")
	db := testkit.Must(sql.Open("sqlite", path))
	testkit.Must(db.Exec(statements))
	testkit.Must(0, db.Close())
	return path
}

func TestASQLiteFileGivesItsTables(t *testing.T) {
	d := open(t)
	path := sqliteFile(t, `PRAGMA journal_mode = WAL; CREATE TABLE Spells (id, name, icon BLOB); CREATE VIRTUAL TABLE words USING fts5(a); CREATE TABLE "odd ""one" (a);
		INSERT INTO Spells VALUES (9007199254740993, 'Spark', x'00ff'); CREATE VIEW v AS SELECT 1`)
	d.load("file", string(testkit.Must(os.ReadFile(path))))
	d.gives(`SELECT * FROM spells`, `[["9007199254740993","Spark","00ff"]]`)
	testkit.Contains(t, rowsOf(d.Browse(t.Context(), "spells", "9007199254740993", 0, 5)), "Spark")
	testkit.Must(0, d.Drop(t.Context(), `odd "one`))
	d.gives(`SELECT name FROM sqlite_schema WHERE name IN ('v', 'odd "one')`, `[]`)
}

func TestNoStatementWritesAttachesOrReadsAnotherFile(t *testing.T) {
	d := open(t)
	other, made := sqliteFile(t, `CREATE TABLE hidden (a)`), filepath.Join(t.TempDir(), "made.db")
	for _, statement := range []string{
		`DELETE FROM spells`, `WITH x AS (SELECT 1) DELETE FROM spells`, `DROP TABLE spells`, `CREATE TEMP TABLE t (a)`, `BEGIN`,
		`ATTACH '` + made + `' AS made`, `ATTACH '` + other + `' AS other`, `SELECT * FROM other.hidden`,
		`PRAGMA query_only = 0`, `VACUUM INTO '` + made + `'`, `SELECT 1; VACUUM INTO '` + made + `'`,
		`SELECT load_extension('` + other + `')`, `SELECT readfile('` + other + `')`, `SELECT * FROM pragma_database_list`,
	} {
		// The second way passes over the check of the text, which is only for clear words.
		for _, run := range []func() (gamedata.Result, error){
			func() (gamedata.Result, error) { return d.Query(t.Context(), statement) },
			func() (gamedata.Result, error) { return gamedata.Read(d.Data, t.Context(), statement) },
		} {
			if result, err := run(); err == nil {
				t.Errorf("%s gave %v", statement, result)
			}
		}
	}
	if _, err := os.Stat(made); err == nil {
		t.Error("a file was made")
	}
	d.gives(`/* ; */ SELECT count(*), ';' FROM spells, json_each('[1]'); -- ;`, `[[3,";"]]`)
	d.gives(`SELECT 1; SELECT 2`, "give one statement at a time")
	testkit.Contains(t, rowsOf(d.Query(t.Context(), `SELECT "nope" FROM spells`)), `no such column: "nope"`)
}

func TestEndlessAndHugeQueriesAreStoppedWhileOthersAreServed(t *testing.T) {
	d := open(t)
	const numbers = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) `
	ended := make(chan string)
	for _, endless := range []string{`SELECT count(*) FROM n`, `SELECT i FROM n WHERE i = 1`} {
		go func() { ended <- rowsOf(d.Query(t.Context(), numbers+endless)) }()
	}
	d.gives(`SELECT count(*) FROM maps`, `[[3]]`)
	testkit.Contains(t, rowsOf(d.Query(t.Context(), `SELECT zeroblob(1e9)`)), "too big")
	for _, many := range []string{`SELECT i FROM n`, `SELECT hex(zeroblob(400000)) FROM n`} {
		testkit.Contains(t, testkit.Must(d.Query(t.Context(), numbers+many)).Note, "LIMIT")
	}
	testkit.Contains(t, <-ended, "stopped after")
	testkit.Contains(t, <-ended, "stopped after")
}

// The connections that read keep a copy of the schema, which must not go stale.
func TestTheListOfTablesFollowsEachChange(t *testing.T) {
	d := open(t)
	listed := func() string { return fmt.Sprint(testkit.Must(d.Tables(t.Context()))) }
	testkit.Lacks(t, listed(), "npcs")
	d.load("npcs", "id\n1\n")
	testkit.Contains(t, listed(), "{npcs 1 ")
	testkit.Must(0, d.Drop(t.Context(), "npcs"))
	testkit.Lacks(t, listed(), "npcs")
}
