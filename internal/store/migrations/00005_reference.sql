-- +goose Up
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE replies_seen (
    request TEXT NOT NULL,
    reply   TEXT NOT NULL, -- empty for the count of sends
    count   INTEGER NOT NULL,
    PRIMARY KEY (request, reply)
) STRICT;
