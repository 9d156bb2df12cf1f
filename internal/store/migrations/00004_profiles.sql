-- +goose Up
CREATE TABLE profiles (
    name   TEXT PRIMARY KEY,
    spells TEXT NOT NULL -- a JSON list, in order
) STRICT;

ALTER TABLE bots ADD COLUMN profile TEXT REFERENCES profiles (name);
