package main

import (
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/missive/missive/internal/testkit"
)

var (
	kills = flag.Int("kills", 6, "how often each test kills the service")
	seed  = flag.Uint64("seed", 1, "chooses the moments of the kills")
)

func TestAcknowledgedWritesSurviveAKill(t *testing.T) {
	t.Parallel()
	random, data := rand.New(rand.NewPCG(*seed, 0)), t.TempDir()
	s := serve(t, data)
	writers, landed := rehearse(t, s), map[*writer]int{}
	for range *kills {
		var writing sync.WaitGroup
		for _, w := range writers {
			writing.Go(func() {
				var err error
				for err == nil {
					err = w.write(s)
				}
				if !errors.Is(err, errNoAnswer) {
					t.Errorf("%s: %v", w.next().route, err)
				}
			})
		}
		time.Sleep(time.Duration(random.Int64N(int64(400 * time.Millisecond))))
		s.kill()
		writing.Wait()

		s = serve(t, data)
		checkTidy(t, data)
		for _, w := range writers {
			if w.check(t, s, true) {
				landed[w]++
			}
		}
	}
	for _, w := range writers {
		t.Logf("%s: %d writes, of which %d were stored but not answered", w.shows, w.acknowledged, landed[w])
	}
}

func TestTheFirstStartSurvivesAKill(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*seed, 0))
	// Each of these appears as a step of the first start begins.
	steps := []string{"missive.db", "*packages", "gamedata.db", "packages/*jsconfig.json"}
	for round := range *kills {
		data := filepath.Join(t.TempDir(), "new")
		s, step := launch(t, data), filepath.Join(data, steps[round%len(steps)])
		testkit.Eventually(t, step+" appears", func() bool { return testkit.Must(filepath.Glob(step)) != nil })
		time.Sleep(time.Duration(random.Int64N(1 << random.IntN(26)))) // up to 30 ms, and mostly far less
		s.kill()
		s = serve(t, data)
		s.checkNew(t, data)
		s.kill()
	}
}

// Random kills seldom leave these.
func TestTheStartClearsWhatAKillLeft(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	layOut(data, map[string]string{
		"missive.db": "", "gamedata.db": "", "gamedata.upload": "id,na", ".missive-new-packages/hunt/main.js": "aw",
		"config.json": `{"bots.replyTimeout":7}`, ".missive-new-config.json": `{"bots.rep`, "config.json.bak": "the user's own",
	})
	s := serve(t, data)
	testkit.Must(0, os.Remove(filepath.Join(data, "config.json.bak")))
	s.checkNew(t, data)
	testkit.Contains(t, testkit.Must(s.call("GET /config", "")), `"value":7`)
}
