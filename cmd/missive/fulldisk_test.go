package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/missive/missive/internal/testkit"
)

const (
	diskBytes = 4 << 20
	pageBytes = 4 << 10
)

// smallDisk is a tmpfs. For those who may not mount one, a limit on the size of
// the service's files stands in, which knows only full and empty.
type smallDisk struct {
	folder  string
	mounted bool
}

func newSmallDisk(t *testing.T) smallDisk {
	folder := t.TempDir()
	if exec.Command("mount", "-t", "tmpfs", "-o", fmt.Sprint("size=", diskBytes), "tmpfs", folder).Run() == nil {
		t.Cleanup(func() { testkit.Must(exec.Command("umount", folder).Output()) })
		return smallDisk{folder, true}
	}
	if _, err := exec.LookPath("prlimit"); err != nil {
		testkit.Skip(t, "needs the right to mount a tmpfs, or prlimit")
	}
	return smallDisk{folder, false}
}

func (d smallDisk) data() string { return filepath.Join(d.folder, "data") }

// leave leaves a service so many bytes of room.
func (d smallDisk) leave(s *service, room int64) {
	if !d.mounted {
		limit := map[bool]string{true: "--fsize=0:", false: "--fsize=unlimited:"}[room == 0]
		testkit.Must(exec.Command("prlimit", limit, "--pid", strconv.Itoa(s.Process.Pid)).Output())
		return
	}
	filler := filepath.Join(d.folder, "filler")
	_ = os.WriteFile(filler, make([]byte, diskBytes), 0o600) // as much as fits
	testkit.Must(0, os.Truncate(filler, max(0, testkit.Must(os.Stat(filler)).Size()-room)))
}

// fill leaves no room to a service that is started through what it returns.
func (d smallDisk) fill() (through []string) {
	if !d.mounted {
		return []string{"prlimit", "--fsize=0:"}
	}
	d.leave(nil, 0)
	return nil
}

var namesTheCause = regexp.MustCompile(`^(507|download) .*the disk is full`)

func TestAFullDiskRefusesWritesAndLosesNothing(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	s := serve(t, disk.data())
	writers := rehearse(t, s)
	restartFull := func(signal os.Signal) {
		disk.leave(s, 0)
		testkit.Must(0, s.Process.Signal(signal))
		if err := s.Wait(); err != nil && signal != os.Kill {
			t.Fatal(err, s.log.String())
		}
		s = serve(t, disk.data(), disk.fill()...)
		for _, w := range writers {
			w.check(t, s, false)
		}
	}
	for step := range 7 {
		for _, w := range writers {
			// With more room each time, the write fails further on, until it fits.
			for room := int64(0); step < len(w.cycle); room = 2*room + pageBytes {
				disk.leave(s, room)
				route := w.next().route
				err := w.write(s)
				if err != nil && (room > diskBytes || !namesTheCause.MatchString(err.Error())) {
					t.Fatalf("%s with %d bytes of room: %v\n%s", route, room, err, s.log.String())
				}
				if err != nil && strings.HasSuffix(route, "/disconnect") { // it takes effect all the same
					testkit.Contains(t, err.Error()+w.look(s), "will connect at the next start", `"state":"offline"`)
					continue
				}
				w.check(t, s, false)
				if checkTidy(t, disk.data()); err != nil {
					continue
				}
				if room == 0 && !strings.HasPrefix(route, "DELETE /packages/") {
					t.Fatalf("%s was acknowledged with no room to store it", route)
				}
				break
			}
		}
		if signal := map[int]os.Signal{0: syscall.SIGTERM, 1: os.Kill}[step]; signal != nil {
			restartFull(signal)
		}
	}
}

func TestAFirstStartOnAFullDiskCanBeRepeated(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	s := launch(t, disk.data(), disk.fill()...)
	if s.listens() {
		t.Fatal("it started with nowhere to keep anything")
	}
	testkit.Contains(t, s.log.String(), "the disk is full")
	testkit.Must(0, os.RemoveAll(filepath.Join(disk.folder, "filler")))
	serve(t, disk.data()).checkNew(t, disk.data())
}
