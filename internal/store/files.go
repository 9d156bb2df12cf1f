package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// StagedPrefix marks a file or a folder that is not yet whole.
const StagedPrefix = ".missive-new-"

// ReplaceFile leaves the old file or the new, whatever happens. Calls for one path must not overlap.
func ReplaceFile(path string, content []byte, mode fs.FileMode) error {
	staged := filepath.Join(filepath.Dir(path), StagedPrefix+filepath.Base(path))
	file, err := os.OpenFile(staged, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	if err = Fill(file, content); err == nil {
		err = os.Rename(staged, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(staged))
	}
	return nil
}

// Fill writes a file's content through to the disk, and closes it.
func Fill(file *os.File, content []byte) error {
	_, err := file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

// removeStaged clears what a crash has left of such writes.
func removeStaged(folder string) {
	left, _ := fs.Glob(os.DirFS(folder), StagedPrefix+"*")
	for _, name := range left {
		_ = os.RemoveAll(filepath.Join(folder, name)) // one that stays does no harm
	}
}
