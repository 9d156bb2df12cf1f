-- +goose Up
CREATE TABLE versions (
    name    TEXT PRIMARY KEY,
    -- The user's own files, untouched, in a zip.
    dump    BLOB NOT NULL,
    mapping TEXT NOT NULL DEFAULT '{}',
    request INTEGER NOT NULL DEFAULT 0,
    active  INTEGER NOT NULL DEFAULT 0
) STRICT;
