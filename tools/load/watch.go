package main

import (
	"bufio"
	"bytes"
	"net/http"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/tools/rig"
)

// watcher counts the traffic from a position on, until the service ends.
type watcher struct{ delivered, missed atomic.Int64 }

type page struct {
	Events []jsontext.Value `json:"events"`
	Next   string           `json:"next"`
	Missed int64            `json:"missed"`
}

func (w *watcher) total() int64 { return w.delivered.Load() + w.missed.Load() }

func now(service *rig.Server) string {
	return testkit.Parse[page](service.Does("watch-events", `{"wait":0}`)).Next
}

func trafficURL(service *rig.Server, path, bot, after string) string {
	return service.URL + "/api/" + path + "?kinds=bot.message&bot=" + bot + "&after=" + after
}

// stream follows server-sent events, as the board does.
func (w *watcher) stream(url string, hear func(event []byte)) {
	response, err := http.Get(url)
	rig.Check(err)
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(make([]byte, 64<<10), 16<<20)
	for lines.Scan() {
		switch data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); {
		case bytes.HasPrefix(data, []byte(`{"missed"`)):
			w.missed.Add(testkit.Parse[page](data).Missed)
		case isData:
			hear(data)
			w.delivered.Add(1)
		}
	}
}

// poll asks for page after page, as an assistant does.
func (w *watcher) poll(service *rig.Server, bot, after string) {
	for {
		var text bytes.Buffer
		response, err := http.Get(trafficURL(service, "events", bot, after) + "&limit=500")
		if err == nil {
			_, err = text.ReadFrom(response.Body)
			response.Body.Close()
		}
		if err != nil {
			return
		}
		p := testkit.Parse[page](text.Bytes())
		w.delivered.Add(int64(len(p.Events)))
		w.missed.Add(p.Missed)
		after = p.Next
	}
}
