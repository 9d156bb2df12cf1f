package app

import (
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/download"
	"github.com/missive/missive/internal/gamedata"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/reference"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/internal/versions"
)

// open readies all that is stored.
func (a *App) open(options Options) (err error) {
	if a.Config, err = options.Settings(); err != nil {
		return err
	}
	var given *versions.Source
	if options.IsGiven() {
		source, err := options.Source(options.Data)
		if err != nil {
			return err
		}
		given = &source
	}
	if a.Store, err = store.Open(a.stopping, options.Data); err != nil {
		return err
	}
	a.closers = append(a.closers, a.Store.Close)
	if a.Versions, err = versions.Open(a.Store, given); err != nil {
		return err
	}
	if err := a.openKnowledge(options.Data); err != nil {
		return err
	}
	a.Stage = script.NewStage(a.stopping, a.Events, a.Secrets.Scrub)
	a.Downloads = download.New(a.stopping, func() []string { return config.DownloadHosts.Of(a.Config.Current()) }, a.Events)
	a.onClose(a.Downloads.Wait)
	if a.Cache, err = api.NewCache(); err != nil {
		return err
	}
	a.onClose(a.Cache.Close)
	a.followSettings()
	return nil
}

// openKnowledge opens what users have gathered about the game.
func (a *App) openKnowledge(folder string) (err error) {
	if a.Library, err = library.Open(folder); err != nil {
		return err
	}
	a.closers = append(a.closers, a.Library.Close)
	if err := a.Library.Mend(); err != nil {
		a.log.Named(api.Library).Warn("Cannot finish an interrupted write of a package", zap.Error(err))
	}
	if a.GameData, err = gamedata.Open(a.stopping, folder); err != nil {
		return err
	}
	a.closers = append(a.closers, a.GameData.Close)
	if a.Notes, err = reference.OpenNotes(a.Store); err != nil {
		return err
	}
	if a.Replies, err = reference.OpenReplies(a.Store); err != nil {
		return err
	}
	var saving sync.WaitGroup
	saving.Go(a.keepReplyCounts)
	a.onClose(saving.Wait)
	return nil
}

// keepReplyCounts saves now and then, and at the end: a crash loses only a few counts.
func (a *App) keepReplyCounts() {
	for a.stopping.Err() == nil {
		select {
		case <-time.After(time.Minute):
		case <-a.stopping.Done():
		}
		if err := a.Replies.Save(); err != nil {
			a.log.Named(api.Website).Warn("Cannot save the counts of replies", zap.Error(err))
		}
	}
}
