-- +goose Up
PRAGMA application_id = 0x4172674d;

-- A text and the findings in it, shared by all records that have this text.
CREATE TABLE texts (
	id    INTEGER PRIMARY KEY,
	hash  BLOB NOT NULL UNIQUE,
	state TEXT NOT NULL CHECK (state IN ('empty', 'waiting', 'mined', 'given')), -- given: imported with a person's labels
	model TEXT NOT NULL,
	size  INTEGER NOT NULL, -- bytes of text
	body  BLOB NOT NULL     -- a record with only text, sections, sentences, components, relations and model
);
CREATE INDEX texts_by_state ON texts (state, model);

-- One paper, composed from its entries.
CREATE TABLE records (
	id         INTEGER PRIMARY KEY AUTOINCREMENT,
	text       INTEGER NOT NULL,
	withdrawn  INTEGER NOT NULL DEFAULT 0,
	vocabulary TEXT NOT NULL DEFAULT '', -- the one that made its SDG tags
	citation   BLOB NOT NULL             -- a record without what texts holds
);
CREATE INDEX records_by_text ON records (text, withdrawn);
CREATE INDEX records_by_vocabulary ON records (vocabulary);

-- A record as one export gave it. A merge only gives two entries one record, so it can be undone.
CREATE TABLE entries (
	id        INTEGER PRIMARY KEY AUTOINCREMENT,
	record    INTEGER NOT NULL,
	text      INTEGER NOT NULL,
	digest    BLOB NOT NULL UNIQUE,
	pmid      TEXT,
	doi       TEXT,
	title_key TEXT,
	revised   TEXT NOT NULL,              -- PubMed's date as YYYYMMDD, or empty for other sources
	reason    TEXT NOT NULL,              -- why it was merged
	apart     INTEGER NOT NULL DEFAULT 0, -- a person undid its merge
	citation  BLOB NOT NULL
);
CREATE INDEX entries_by_record ON entries (record);
CREATE INDEX entries_by_pmid ON entries (pmid) WHERE pmid IS NOT NULL;
CREATE INDEX entries_by_doi ON entries (doi) WHERE doi IS NOT NULL;
CREATE INDEX entries_by_title ON entries (title_key) WHERE title_key IS NOT NULL;

-- PMIDs that PubMed has deleted. Only a revision after the date brings one back.
CREATE TABLE withdrawals (pmid TEXT PRIMARY KEY, date TEXT NOT NULL) WITHOUT ROWID;

-- People's corrections, in order.
CREATE TABLE steps (
	id       INTEGER PRIMARY KEY AUTOINCREMENT,
	text     INTEGER NOT NULL,
	reviewer TEXT NOT NULL,
	time     TEXT NOT NULL,
	edits    BLOB NOT NULL
);
CREATE INDEX steps_by_text ON steps (text);

CREATE TABLE searches (
	id      INTEGER PRIMARY KEY AUTOINCREMENT,
	service TEXT NOT NULL,
	query   TEXT NOT NULL,
	label   TEXT NOT NULL,
	most    INTEGER NOT NULL, -- records a run, or 0 for all
	ran     TEXT NOT NULL,    -- when its last complete run started, or empty
	UNIQUE (service, query)
);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
