package script

import (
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

	// awaited is what the script has begun, each with what calls it off.
	awaited   map[int]context.CancelFunc
	lastID    int
	listeners map[string]int // by message name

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
func (r *run) play() (err error) {
	defer r.cancel(nil)
	if r.vm, err = newEngine(r.Files); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.vm.Close()) }()
	context.AfterFunc(r.ctx, r.vm.Interrupt)
	trackRejections(r.vm)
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
		return locate(err)
	}
}

// enter calls the prelude, and runs the script until it waits again.
func (r *run) enter(function string, args ...any) error {
	deadline := time.Now().Add(maxBusy)
	_, err := r.vm.Call(function, args...)
	for jobs := 1; jobs > 0 && err == nil && r.ctx.Err() == nil && time.Now().Before(deadline); {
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
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case time.Now().After(deadline):
		return errBusy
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
