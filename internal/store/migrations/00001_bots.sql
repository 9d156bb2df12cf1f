-- +goose Up
CREATE TABLE proxies (
    name     TEXT PRIMARY KEY,
    address  TEXT NOT NULL,
    username TEXT NOT NULL DEFAULT '',
    password TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE accounts (
    name           TEXT PRIMARY KEY,
    address        TEXT NOT NULL,
    token          TEXT NOT NULL DEFAULT '',
    server         INTEGER NOT NULL DEFAULT 0,
    character      TEXT NOT NULL DEFAULT '',
    client_version TEXT NOT NULL DEFAULT '',
    proxy          TEXT REFERENCES proxies (name)
) STRICT;

CREATE TABLE bots (
    name    TEXT PRIMARY KEY,
    address TEXT,
    account TEXT REFERENCES accounts (name),
    proxy   TEXT REFERENCES proxies (name),
    online  INTEGER NOT NULL DEFAULT 0,
    CHECK ((address IS NULL) <> (account IS NULL)),
    CHECK (account IS NULL OR proxy IS NULL)
) STRICT;

INSERT INTO accounts (name, address, token) VALUES ('demo', 'sandbox', lower(hex(randomblob(16))));
INSERT INTO bots (name, account, online) VALUES ('demo', 'demo', 1);
