-- Only a note's first 20,000 characters are indexed: all of a huge one would take seconds at every save.
-- A search reads the few notes that are longer.
CREATE INDEX notes_long ON notes (id) WHERE length(text) > 20000;
CREATE VIEW long_notes AS SELECT id, text FROM notes WHERE length(text) > 20000;

DROP TRIGGER note_added;
CREATE TRIGGER note_added AFTER INSERT ON notes BEGIN
	INSERT INTO words (rowid, title, text) VALUES (new.id, new.title, substr(new.text, 1, 20000));
END;

DROP TRIGGER note_changed;
CREATE TRIGGER note_changed AFTER UPDATE OF title, text ON notes BEGIN
	UPDATE words SET title = new.title, text = substr(new.text, 1, 20000) WHERE rowid = new.id;
END;
