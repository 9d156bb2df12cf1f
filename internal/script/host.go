package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/bots/grid"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

const (
	maxAwaited  = 1000
	longestWait = 365 * 24 * time.Hour
)

// arguments are those of every call that the prelude makes.
type arguments struct {
	Name    string         `json:"name"`
	Fields  jsontext.Value `json:"fields"`
	Names   []string       `json:"names"`
	Timeout *float64       `json:"timeout"` // in milliseconds
	Cell    *grid.Cell     `json:"cell"`
	Text    string         `json:"text"`
	Params  []any          `json:"params"`
	ID      int            `json:"id"`
}

type result struct {
	Value any    `json:"value,omitzero"`
	Error string `json:"error,omitempty"`
	// Details become properties of the error.
	Details map[string]any `json:"details,omitempty"`
}

func resultOf(value any, err error) result {
	if bad, ok := errors.AsType[*validate.Error](err); ok {
		return result{Error: bad.Name + " was not sent: " + bad.Error(), Details: map[string]any{"problems": bad.Problems}}
	} else if err != nil {
		return result{Error: err.Error()}
	}
	return result{Value: value}
}

func timedOut(why string) result {
	return result{Error: why, Details: map[string]any{"timedOut": true}}
}

// host is all that a script can reach.
func (r *run) host(args []any) (any, error) {
	if r.mustHalt(0) {
		return nil, errors.New("the play has ended")
	}
	if len(args) != 2 {
		return nil, errors.New("the host takes a call and its arguments")
	}
	name, _ := args[0].(string)
	text, _ := args[1].(string)
	var in arguments
	if err := validate.Unmarshal([]byte(text), &in); err != nil {
		return encode(resultOf(nil, err)), nil
	}
	return encode(resultOf(r.call(name, in))), nil
}

func (r *run) call(name string, in arguments) (any, error) {
	switch name {
	case "send":
		checked, err := r.check(in)
		if err != nil {
			return nil, err
		}
		return nil, r.Bot.Send(checked)
	case "ask":
		return r.ask(in)
	case "move":
		return r.move(in)
	case "query":
		return r.query(in)
	case "listen":
		return r.listen(in.Names)
	case "unlisten":
		r.unlisten(in.Names)
	case "sleep":
		return r.after(in.patience(0), result{})
	case "deadline":
		if _, err := r.received(in.Names); err != nil {
			return nil, err
		}
		patience := in.patience(r.ReplyTimeout)
		return r.after(patience, timedOut(fmt.Sprintf("no %s came within %v", strings.Join(in.Names, " or "), patience)))
	case "cancel":
		r.forget(in.ID)
	case "state":
		return r.State(), nil
	case "settings":
		return r.Settings, nil
	case "log":
		r.output(in.Text)
	}
	return nil, nil
}

func (in arguments) patience(usual time.Duration) time.Duration {
	if in.Timeout == nil {
		return usual
	}
	return time.Duration(min(max(*in.Timeout, 0)*float64(time.Millisecond), float64(longestWait)))
}

func (r *run) gate() *validate.Gate { return cmp.Or(r.Bot.Gate(), r.Gate()) }

func (r *run) check(in arguments) (validate.Checked, error) {
	return r.gate().Check(validate.Draft{Name: in.Name, Fields: in.Fields})
}

// begin starts something that ends later, and returns the id of its promise. settle may be called from anywhere.
func (r *run) begin(patience time.Duration, start func(ctx context.Context, settle func(func() result)) error) (any, error) {
	if len(r.awaited) >= maxAwaited {
		return nil, fmt.Errorf("the script already waits for %d things at once, which is the limit", maxAwaited)
	}
	r.lastID++
	id := r.lastID
	ctx, cancel := context.WithTimeout(r.ctx, patience)
	r.awaited[id] = cancel
	err := start(ctx, func(outcome func() result) {
		r.post(0, func() error {
			if !r.forget(id) {
				return nil
			}
			return r.enter("missiveSettle", id, encode(outcome()))
		})
	})
	if err != nil {
		r.forget(id)
	}
	return id, err
}

func (r *run) forget(id int) (wasAwaited bool) {
	cancel, wasAwaited := r.awaited[id]
	if delete(r.awaited, id); wasAwaited {
		cancel()
	}
	return wasAwaited
}

func (r *run) after(patience time.Duration, outcome result) (any, error) {
	return r.begin(patience, func(ctx context.Context, settle func(func() result)) error {
		context.AfterFunc(ctx, func() { settle(func() result { return outcome }) })
		return nil
	})
}

func (r *run) ask(in arguments) (any, error) {
	checked, err := r.check(in)
	if err != nil {
		return nil, err
	}
	replies := r.gate().Catalogue().Replies(checked.Frame().Message)
	if len(in.Names) > 0 || len(replies) == 0 {
		if replies, err = r.received(in.Names); err != nil {
			return nil, err
		}
	}
	patience := in.patience(r.ReplyTimeout)
	return r.begin(patience, func(ctx context.Context, settle func(func() result)) error {
		return r.Bot.AskThen(ctx, checked, replies, func(outcome bots.Outcome) {
			settle(func() result {
				switch {
				case outcome.Reply != nil:
					return result{Value: outcome.Reply.Decode()}
				case errors.Is(outcome.Err, context.DeadlineExceeded):
					return timedOut(outcome.Explain(patience))
				default:
					return result{Error: outcome.Explain(patience)}
				}
			})
		})
	})
}

func (r *run) received(names []string) (messages []*protocol.Message, _ error) {
	if len(names) == 0 {
		return nil, errors.New("name the messages to wait for")
	}
	for _, name := range names {
		m, err := r.gate().Catalogue().LookupReceived(name)
		if err != nil {
			return nil, err
		}
		messages = append(messages, m)
	}
	return messages, nil
}

func (r *run) move(in arguments) (any, error) {
	if in.Cell == nil {
		return nil, errors.New("bot.move needs a cell")
	}
	return r.begin(longestWait, func(_ context.Context, settle func(func() result)) error {
		path, done, err := r.Bot.Move(*in.Cell)
		if err == nil {
			go func() {
				outcome := resultOf(path, <-done)
				settle(func() result { return outcome })
			}()
		}
		return err
	})
}

// query waits its turn, so that one script holds at most one of the database's few connections.
func (r *run) query(in arguments) (any, error) {
	for i, param := range in.Params {
		if number, ok := param.(float64); ok && number == float64(int64(number)) {
			in.Params[i] = int64(number)
		}
	}
	return r.begin(longestWait, func(ctx context.Context, settle func(func() result)) error {
		go func() {
			r.querying.Lock()
			defer r.querying.Unlock()
			rows, err := r.Data.Query(ctx, in.Text, in.Params...)
			if err == nil && rows.Note != "" {
				err = errors.New("the query gives more than a script can take at once; use LIMIT and OFFSET")
			}
			settle(func() result { return resultOf(rows, err) })
			<-ctx.Done() // the script has taken the rows
		}()
		return nil
	})
}

// listen returns the names as decoded messages spell them.
func (r *run) listen(typed []string) (names []string, _ error) {
	messages, err := r.received(typed)
	for _, m := range messages {
		r.listeners[m.Name]++
		names = append(names, m.Name)
	}
	return names, err
}

func (r *run) unlisten(names []string) {
	for _, name := range names {
		if r.listeners[name]--; r.listeners[name] <= 0 {
			delete(r.listeners, name)
		}
	}
}
