package bots

import (
	"context"
	"errors"
	"fmt"

	"github.com/missive/missive/bots/grid"
	"github.com/missive/missive/validate"
)

// ErrCannotMove is wrapped by the errors of a move that was not begun.
var ErrCannotMove = errors.New("cannot move")

// Move finds a path to a cell around the known obstacles, sends it, and returns
// it at once. When the server has accepted it, the bot confirms. done gets the
// outcome, and a failure is told to the sink too.
func (b *Bot) Move(to grid.Cell) (path []grid.Cell, done <-chan error, err error) {
	l, path, mapID, err := b.plan(to)
	if err != nil {
		return nil, nil, err
	}
	const refused = "MapMovementRefusedEvent"
	var expect *expectation
	request, err := l.compose("MapMovementRequest", fields{"key_cells": grid.KeyCells(path), "map_id": mapID})
	if err == nil {
		expect = l.expecting(request, "MapMovementEvent", refused)
		_, err = b.admit([]validate.Checked{request}, expect)
	}
	if err != nil {
		b.stopMoving()
		return nil, nil, err
	}
	outcome := make(chan error, 1)
	go func() {
		var confirmation validate.Checked
		reply, err := l.reply(context.Background(), stepTimeout, expect)
		switch {
		case err != nil:
		case reply.Name() == refused:
			err = errors.New("the server refused the path")
		default:
			confirmation, err = l.compose("MapMovementConfirmRequest", nil)
		}
		// Whoever sees the confirmation may move again at once.
		b.mu.Lock()
		if b.moving = false; err == nil {
			err = l.enqueue([]validate.Checked{confirmation}, nil)
		}
		b.mu.Unlock()
		if err != nil {
			err = fmt.Errorf("the move to cell %d failed: %w", to, err)
			b.report(l, err)
		}
		outcome <- err
	}()
	return path, outcome, nil
}

// plan finds the path, and marks the bot as moving.
func (b *Bot) plan(to grid.Cell) (l *link, path []grid.Cell, mapID id, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.ready(); err != nil {
		return nil, nil, 0, err
	}
	self, placed := b.world.actors[b.world.character.ID]
	why := ""
	switch {
	case !to.Valid():
		why = fmt.Sprintf("cells go from 0 to %d", grid.Cells-1)
	case !placed:
		why = "the bot does not know where it stands; it learns that on entering the game"
	case b.world.fight != nil:
		why = "the bot is in a fight"
	case b.moving:
		why = "the server has not yet answered the last move"
	case to == self.Cell:
		why = "the bot is there already"
	case b.world.closed[to]:
		why = "an obstacle stands there"
	default:
		if path = grid.Path(self.Cell, to, func(c grid.Cell) bool { return b.world.closed[c] }); path == nil {
			why = "obstacles close every way there"
		}
	}
	if why != "" {
		return nil, nil, 0, fmt.Errorf("%w to cell %d: %s", ErrCannotMove, to, why)
	}
	b.moving = true
	return b.link, path, b.world.mapID, nil
}

func (b *Bot) stopMoving() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.moving = false
}
