package script

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"modernc.org/quickjs"

	"github.com/missive/missive/protocol"
)

//go:embed prelude.js
var prelude string

const (
	// maxBehind bounds the frames that wait for a script, in bytes.
	maxBehind    = 32 << 20
	taskOverhead = 256
	// haltGrace is how long the engine gets to notice that it must halt.
	haltGrace = time.Second
	// jobsAtOnce is where the engine pauses with an error, though more is to be done.
	jobsAtOnce = 1 << 20
)

// run is one play. Its own goroutine alone touches the engine; others post to it.
type run struct {
	Play
	ctx    context.Context
	cancel context.CancelCauseFunc
	output func(string)
	vm     *quickjs.VM
	// deadline is when the script must next wait, and halt the limit that it has passed.
	deadline time.Time
	halt     error

	// awaited is what the script has begun, each with what calls it off.
	awaited   map[int]context.CancelFunc
	lastID    int
	listeners map[string]int // by message name
	querying  sync.Mutex

	mu     sync.Mutex
	tasks  []func() error
	behind int
	wake   chan struct{}
}

// newRun listens from now on, so that the script misses nothing.
func newRun(ctx context.Context, play Play, output func(string)) (r *run, err error) {
	r = &run{Play: play, output: output, awaited: map[int]context.CancelFunc{}, listeners: map[string]int{}, wake: make(chan struct{}, 1)}
	ctx, r.cancel = context.WithCancelCause(ctx)
	if r.ctx, err = play.Bot.Listen(ctx, r.hear); err != nil {
		r.cancel(err)
	}
	return r, err
}

func (r *run) hear(frame protocol.Frame) {
	r.post(len(frame.Payload), func() error {
		if r.listeners[frame.Name()] == 0 {
			return nil
		}
		return r.enter("missiveHear", encode(frame.Decode()))
	})
}

func (r *run) post(size int, task func() error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.behind += size + taskOverhead; r.behind > maxBehind {
		r.cancel(fmt.Errorf("the script has fallen %d MiB behind the messages that the bot receives", maxBehind>>20))
		return
	}
	r.tasks = append(r.tasks, task)
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *run) take() (tasks []func() error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	tasks, r.tasks, r.behind = r.tasks, nil, 0
	return tasks
}

var errFinished = errors.New("finished")

// play returns when the script has nothing left to wait for, fails or is stopped.
// One call of a built-in cannot be interrupted, so an engine that does not halt
// is left to end that call by itself, cut off from the bot.
func (r *run) play() error {
	defer r.cancel(nil)
	ended := make(chan error, 1)
	go func() { ended <- r.execute() }()
	select {
	case err := <-ended:
		return err
	case <-r.ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(haltGrace):
		return context.Cause(r.ctx)
	}
}

func (r *run) mustHalt(memory int) bool {
	switch {
	case r.halt != nil:
	case memory > maxMemory:
		r.halt = errMemory
	case time.Now().After(r.deadline):
		r.halt = errBusy
	}
	return r.halt != nil || r.ctx.Err() != nil
}

func (r *run) execute() (err error) {
	if r.vm, err = newEngine(r.Files); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.vm.Close()) }()
	context.AfterFunc(r.ctx, r.vm.Interrupt)
	r.deadline = time.Now().Add(maxBusy)
	defer hook(r.vm, r.mustHalt)()
	if err = r.vm.RegisterHostFunc("missiveHost", r.host); err == nil {
		_, err = r.vm.Eval(prelude, quickjs.EvalGlobal)
	}
	if err == nil {
		err = r.enter("missiveStart", Main)
	}
	for err == nil {
		select {
		case <-r.wake:
		case <-r.ctx.Done():
			err = r.ctx.Err()
		}
		for _, task := range r.take() {
			if err == nil {
				err = task()
			}
		}
	}
	switch {
	case errors.Is(err, errFinished):
		return nil
	case r.ctx.Err() != nil:
		return context.Cause(r.ctx)
	default:
		return locate(err, r.halt)
	}
}

// enter calls the prelude, and runs the script until it waits again.
func (r *run) enter(function string, args ...any) error {
	r.deadline = time.Now().Add(maxBusy)
	stuck := time.AfterFunc(maxBusy+haltGrace, func() { r.cancel(errBusy) })
	defer stuck.Stop()
	_, err := r.vm.Call(function, args...)
	for jobs := 1; jobs > 0 && err == nil && !r.mustHalt(0); {
		if jobs, err = r.vm.ExecutePendingJobs(); jobs >= jobsAtOnce {
			err = nil
		}
	}
	var finished any
	if err == nil {
		finished, err = r.vm.Call("missiveFinished")
	}
	switch {
	case err != nil:
		return err
	case r.mustHalt(0):
		return cmp.Or(r.halt, r.ctx.Err())
	case len(r.awaited) > 0 || len(r.listeners) > 0:
		return nil
	case finished == true:
		return errFinished
	default:
		return errors.New(Main + " awaits a promise that nothing can settle")
	}
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return encode(result{Error: err.Error()})
	}
	return string(text)
}
