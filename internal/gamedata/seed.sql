-- A table that is removed gives its room back to the disk.
PRAGMA auto_vacuum = FULL;
VACUUM;

-- What the practice server's ids mean. All of it is invented.
BEGIN;

CREATE TABLE items (id INTEGER, name TEXT, level INTEGER);
INSERT INTO items VALUES (900201, 'Practice Sword', 1), (900202, 'Straw Hat', 1), (900203, 'Crème Brûlée', 5);

CREATE TABLE spells (id INTEGER, name TEXT, power INTEGER);
INSERT INTO spells VALUES (900001, 'Pebble', 10), (900002, 'Falling Anvil', 25), (900003, 'Second Wind', 15);

CREATE TABLE monsters (id INTEGER, name TEXT, level INTEGER, life INTEGER);
INSERT INTO monsters VALUES (900101, 'Straw Dummy', 1, 100);

CREATE TABLE maps (id INTEGER, name TEXT);
INSERT INTO maps VALUES (154010370, 'Practice Field, West'), (154010882, 'Practice Field'), (154011394, 'Practice Field, East');

CREATE TABLE language_texts (language TEXT NOT NULL, id INTEGER NOT NULL, text TEXT NOT NULL);
CREATE INDEX missive_texts ON language_texts (id, language);

-- The columns that are filled from language_texts.
CREATE TABLE missive_joined (table_name TEXT NOT NULL COLLATE NOCASE, column_name TEXT NOT NULL);

PRAGMA user_version = 1;
COMMIT;
