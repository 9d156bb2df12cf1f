-- +goose Up
CREATE TABLE saved_messages (
    title  TEXT PRIMARY KEY,
    name   TEXT NOT NULL,
    fields TEXT NOT NULL
) STRICT;
