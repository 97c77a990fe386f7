//! The index's tables.

use rusqlite::Connection;

use super::{Outcome, SqlError, snapshot::count};

/// The version of the index's format. Raise it whenever the tables change, or what the parser or
/// the tokenizer makes of a note.
pub const VERSION: i32 = 5;

const TABLES: &str = "
-- A digest is NULL until every file in the folder is indexed and settled.
CREATE TABLE folders (path TEXT PRIMARY KEY, digest INTEGER, in_repository INTEGER) WITHOUT ROWID;

-- Every listed file. A stamp is NULL while the file must be read again.
CREATE TABLE files (
    folder TEXT NOT NULL, name TEXT NOT NULL, stamp INTEGER,
    content TEXT,  -- the hash of its bytes and its time, if it could be read; empty if it is abridged
    note INTEGER,  -- NULL if it was skipped
    problems TEXT,
    PRIMARY KEY (folder, name)
) WITHOUT ROWID;
CREATE INDEX files_with_problems ON files (note) WHERE problems IS NOT NULL;

CREATE INDEX files_abridged ON files (folder) WHERE content = '';

CREATE TABLE audiences (key INTEGER PRIMARY KEY, audience TEXT NOT NULL UNIQUE);

-- What is filtered and sorted on. A note owns the section keys from its own key upwards.
CREATE TABLE notes (
    key INTEGER PRIMARY KEY, sections INTEGER NOT NULL, length INTEGER NOT NULL,
    id TEXT NOT NULL COLLATE NOCASE, path TEXT NOT NULL, name TEXT NOT NULL,
    own_status TEXT NOT NULL,       -- what the file says
    status TEXT NOT NULL,           -- the same, unless another note overrules it
    audience INTEGER NOT NULL, type TEXT NOT NULL, pinned INTEGER NOT NULL,
    importance REAL NOT NULL, updated INTEGER NOT NULL, expires INTEGER NOT NULL,
    session TEXT, proposed_by TEXT COLLATE NOCASE, tags TEXT,
    supersedes INTEGER NOT NULL, retires INTEGER NOT NULL, unfiled INTEGER NOT NULL, branch TEXT,
    tier INTEGER NOT NULL,          -- its part of the brief
    guard TEXT NOT NULL,
    began INTEGER NOT NULL,         -- when it came into force, as far as its header tells
    ended INTEGER NOT NULL,
    procedure INTEGER NOT NULL, links TEXT, cites TEXT,
    replaced INTEGER,               -- when the note that overrules it began
    reviewable INTEGER NOT NULL,    -- it is shared, or has `review_after`, an unconfirmed guard or citations
    invalid_text INTEGER NOT NULL,  -- some of its bytes are not text
    brief_time INTEGER NOT NULL,    -- `updated`, or for an imported note the time of its source
    source_place TEXT,              -- its source and its position there, which sort as text
    contents BLOB NOT NULL,         -- a hash of each section, under which its vectors are kept
    checkout TEXT,                  -- its root, for a repository's note
    own_id TEXT                     -- what the file says, if the note has had to take another id
);
CREATE INDEX notes_by_id ON notes (id);
CREATE INDEX notes_by_name ON notes (name);
CREATE INDEX notes_by_session ON notes (session, length) WHERE session IS NOT NULL;
CREATE INDEX notes_in_brief
    ON notes (status, audience, tier, importance DESC, brief_time DESC, source_place, path)
    WHERE type <> 'session';
CREATE INDEX notes_that_summarise ON notes (updated) WHERE type = 'session';
CREATE INDEX notes_that_replace ON notes (key) WHERE supersedes OR retires;
CREATE INDEX notes_overruled ON notes (key) WHERE status <> own_status;
CREATE INDEX notes_with_other_ids ON notes (key) WHERE own_id IS NOT NULL;
CREATE INDEX notes_replaced ON notes (key) WHERE replaced IS NOT NULL;
CREATE INDEX notes_unfiled ON notes (key) WHERE unfiled;
CREATE INDEX notes_with_invalid_text ON notes (key) WHERE invalid_text;

-- What a tool call is matched against, for the notes whose own status is active. Each list has an
-- item on a line.
CREATE TABLE triggers (
    note INTEGER PRIMARY KEY, audience INTEGER NOT NULL, guards INTEGER NOT NULL,
    paths TEXT NOT NULL, commands TEXT NOT NULL, errors TEXT NOT NULL
);
CREATE TABLE citations (
    note INTEGER, path TEXT, audience INTEGER NOT NULL, PRIMARY KEY (note, path)
) WITHOUT ROWID;
CREATE INDEX citations_by_path ON citations (path);

-- Where each imported note came from, and the fingerprint of the rule that it was made from.
CREATE TABLE imports (
    note INTEGER PRIMARY KEY, audience INTEGER NOT NULL, origin TEXT NOT NULL, file TEXT,
    rule TEXT, edited INTEGER NOT NULL, replaces INTEGER NOT NULL, checkout TEXT
);
CREATE INDEX imports_of_rules ON imports (audience) WHERE rule IS NOT NULL;

-- The ids that two notes have had at once.
CREATE TABLE repeats (id TEXT PRIMARY KEY COLLATE NOCASE) WITHOUT ROWID;

-- How many notes have each combination, so that counting takes no longer in a large vault. Rows
-- are counted in and out by the program, as a trigger on every insert would make FTS5 flush.
CREATE TABLE tallies (
    audience INTEGER, status TEXT, type TEXT, expires INTEGER, retires INTEGER,
    notes INTEGER NOT NULL,
    PRIMARY KEY (audience, status, type, expires, retires)
) WITHOUT ROWID;
CREATE TRIGGER recount AFTER UPDATE OF status ON notes BEGIN
    INSERT INTO tallies VALUES
        (old.audience, old.status, old.type, old.expires, old.retires, -1),
        (new.audience, new.status, new.type, new.expires, new.retires, 1)
    ON CONFLICT DO UPDATE SET notes = notes + excluded.notes;
END;

CREATE TABLE frequencies (key INTEGER PRIMARY KEY, counts BLOB NOT NULL);
-- What a long note has added to the frequencies, so that taking it out needs no second reading.
CREATE TABLE long_notes (key INTEGER PRIMARY KEY, frequencies BLOB NOT NULL);
CREATE TABLE details (key INTEGER PRIMARY KEY, note TEXT NOT NULL);
CREATE TABLE sections (
    key INTEGER PRIMARY KEY, row INTEGER NOT NULL, text TEXT NOT NULL, label TEXT
);
CREATE TABLE relation_problems (note INTEGER NOT NULL, problem TEXT NOT NULL);

-- One row. Keys are never used twice, as FTS5 keeps marks for deleted rows. The generation is
-- drawn anew with every change, and is how the watcher names the index that it vouches for.
CREATE TABLE totals (
    next_key INTEGER NOT NULL, notes INTEGER NOT NULL, sections INTEGER NOT NULL,
    length INTEGER NOT NULL, skipped INTEGER NOT NULL, generation INTEGER NOT NULL,
    -- In a checkout's index: the state of the vault's own index when this one was last current.
    vault_stamp INTEGER, vault_generation INTEGER
);
INSERT INTO totals VALUES (1, 0, 0, 0, 0, random(), NULL, NULL);

-- The terms are cut beforehand and joined by spaces; this tokenizer only splits them again. Each
-- section also has one term that marks its note's audience, and whether that note is active.
CREATE VIRTUAL TABLE words USING fts5 (
    label, text, content = '', contentless_delete = 1, tokenize = \"ascii tokenchars '.+#'\"
);
INSERT INTO words (words, rank) VALUES ('hashsize', 32000000);
CREATE VIRTUAL TABLE occurrences USING fts5vocab (words, instance);
";

/// Whether the database has the tables of this version.
pub fn is_ours(connection: &Connection) -> Outcome<bool> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? == VERSION)
}

/// Creates the tables in an empty database. Any other database that is not ours is a failure.
pub fn ensure(connection: &mut Connection) -> Outcome<()> {
    if is_ours(connection)? {
        return Ok(());
    }
    let transaction = connection.transaction()?;
    if transaction.prepare("SELECT 1 FROM sqlite_schema")?.exists([])? {
        return Err(SqlError::InvalidQuery);
    }
    transaction.execute_batch(TABLES)?;
    transaction.pragma_update(None, "user_version", VERSION)?;
    transaction.commit()
}

/// Whether the tables are ours, and a note has ever been stored in them.
pub fn is_filled(connection: &Connection) -> Outcome<bool> {
    Ok(is_ours(connection)?
        && connection.prepare("SELECT 1 FROM totals WHERE next_key > 1")?.exists([])?)
}

/// Returns how many notes the index holds.
pub fn notes(connection: &Connection) -> Outcome<usize> {
    connection.query_row("SELECT notes FROM totals", [], |row| count(row.get(0)?))
}

/// Returns the random number that is drawn anew whenever the index changes.
pub fn generation(connection: &Connection) -> Outcome<i64> {
    connection.prepare_cached("SELECT generation FROM totals")?.query_row([], |row| row.get(0))
}
