CREATE TABLE notes (
	id         INTEGER PRIMARY KEY AUTOINCREMENT, -- Never reused: old cards and chats still name it.
	pinned     INTEGER NOT NULL DEFAULT 0,
	updated_at INTEGER NOT NULL,
	removed_at INTEGER,
	session    TEXT, -- The chat that it was saved from.
	title      TEXT NOT NULL,
	text       TEXT NOT NULL
);

CREATE INDEX notes_in_order ON notes (removed_at IS NOT NULL, pinned DESC, updated_at DESC, id DESC);

-- Trigrams find a word anywhere, also in Chinese, which has no spaces to split at.
CREATE VIRTUAL TABLE words USING fts5 (title, text, content = '', contentless_delete = 1, tokenize = 'trigram');

CREATE TRIGGER note_added AFTER INSERT ON notes BEGIN
	INSERT INTO words (rowid, title, text) VALUES (new.id, new.title, new.text);
END;

CREATE TRIGGER note_changed AFTER UPDATE OF title, text ON notes BEGIN
	UPDATE words SET title = new.title, text = new.text WHERE rowid = new.id;
END;

CREATE TRIGGER note_erased AFTER DELETE ON notes BEGIN
	DELETE FROM words WHERE rowid = old.id;
END;
