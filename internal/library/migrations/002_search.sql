-- +goose Up
-- Everything here is derived from the records, their texts and the steps.

-- The rows of the evidence table. See rowID for what the id holds.
CREATE TABLE findings (
	id       INTEGER PRIMARY KEY,
	record   INTEGER NOT NULL,
	start    INTEGER NOT NULL,
	year     INTEGER NOT NULL,
	score    REAL NOT NULL,
	attacked INTEGER NOT NULL,
	review   TEXT NOT NULL
);
CREATE INDEX findings_by_record ON findings (record);

-- The rowid is that of findings. Words are stemmed before they get here.
CREATE VIRTUAL TABLE words USING fts5 (claim, title, evidence, content = '', contentless_delete = 1, tokenize = 'ascii');

-- A record's goals ("3") and targets ("3.1"), and "" for every record.
CREATE TABLE topics (
	record INTEGER NOT NULL,
	topic  TEXT NOT NULL,
	year   INTEGER NOT NULL,
	claims INTEGER NOT NULL,
	PRIMARY KEY (record, topic)
) WITHOUT ROWID;
CREATE INDEX topics_by_year ON topics (topic, year, claims);

-- The user's own columns.
CREATE TABLE columns (
	name   TEXT NOT NULL COLLATE NOCASE,
	value  TEXT NOT NULL COLLATE NOCASE,
	record INTEGER NOT NULL,
	PRIMARY KEY (name, value, record)
) WITHOUT ROWID;
CREATE INDEX columns_by_record ON columns (record);
