-- `serial` columns come from one counter, so that order never depends on the clock.
CREATE TABLE counter (serial INTEGER NOT NULL, seed TEXT);
INSERT INTO counter VALUES (0, NULL);

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, credits INTEGER NOT NULL DEFAULT 0);

-- A null budget means the default. `pristine` is the text from before an outside edit.
CREATE TABLE stores (
    account INTEGER, target TEXT, text TEXT NOT NULL DEFAULT '', budget INTEGER, pristine TEXT,
    PRIMARY KEY (account, target));
CREATE TABLE backups (path TEXT PRIMARY KEY, account INTEGER, text TEXT);

CREATE TABLE conversations (id TEXT PRIMARY KEY, account INTEGER, title TEXT, serial INTEGER);
CREATE INDEX conversations_by_update ON conversations (account, serial);
CREATE TABLE messages (position INTEGER PRIMARY KEY, conversation TEXT, role TEXT, text TEXT);
CREATE INDEX messages_by_conversation ON messages (conversation);
CREATE TABLE replies (
    position INTEGER PRIMARY KEY, account INTEGER, kind TEXT, cue TEXT, text TEXT, note TEXT,
    remaining INTEGER);
CREATE INDEX replies_by_account ON replies (account, kind);

-- The index covers `folded`, so that a search never reads the results.
CREATE TABLE journal (
    position INTEGER PRIMARY KEY, account INTEGER, id TEXT, goal TEXT, folded TEXT, result TEXT);
CREATE INDEX journal_by_account ON journal (account, position, folded);
CREATE INDEX journal_by_id ON journal (id);
-- The rowid is account * 2^32 + position, so that a search reads only its own account's range.
CREATE VIRTUAL TABLE trigrams USING fts5(
    folded, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0);

CREATE TABLE executions (
    position INTEGER PRIMARY KEY, id TEXT UNIQUE, account INTEGER, workflow TEXT, goal TEXT,
    plan TEXT, started TEXT, due REAL, result TEXT);
CREATE INDEX executions_by_account ON executions (account);
CREATE INDEX executions_running ON executions (due) WHERE result IS NULL;

CREATE TABLE skills (
    position INTEGER PRIMARY KEY, name TEXT, account INTEGER, description TEXT, body TEXT,
    UNIQUE (name, account));
CREATE INDEX skills_by_account ON skills (account);

CREATE TABLE bots (account INTEGER, id TEXT, name TEXT, PRIMARY KEY (account, id));
CREATE TABLE inbox (account INTEGER, bot TEXT, sender TEXT, text TEXT);
CREATE INDEX inbox_by_bot ON inbox (account, bot);
-- A paired chat. `bot` is null until the chat is bound.
CREATE TABLE chats (
    account INTEGER, channel TEXT, id TEXT, bot TEXT, PRIMARY KEY (account, channel, id));
CREATE TABLE bot_groups (account INTEGER, name TEXT, members TEXT, PRIMARY KEY (account, name));
CREATE TABLE threads (account INTEGER, name TEXT, sender TEXT, text TEXT);
CREATE INDEX threads_by_group ON threads (account, name);

-- A null `remaining` lasts until it is cleared.
CREATE TABLE outages (
    account INTEGER, name TEXT, status INTEGER, remaining INTEGER, PRIMARY KEY (account, name));
