-- A lending library: schema, a trigger and some rows.
PRAGMA foreign_keys = ON;
BEGIN TRANSACTION;

CREATE TABLE author (
  id   INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL COLLATE NOCASE UNIQUE ON CONFLICT IGNORE
);

CREATE TABLE IF NOT EXISTS book (
  id        INTEGER PRIMARY KEY,
  author_id INTEGER REFERENCES author (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  title     VARCHAR(200) NOT NULL,
  price     DECIMAL(6, 2) DEFAULT 0.0 CHECK (price BETWEEN 0 AND 500),
  copies    INTEGER DEFAULT 1,
  slug      TEXT GENERATED ALWAYS AS (lower(replace(title, ' ', '-'))) STORED
);

CREATE TABLE loan (
  book_id INTEGER,
  reader  TEXT,
  due     TEXT DEFAULT (date('2024-01-01', '+14 days')),
  CONSTRAINT one_each PRIMARY KEY (book_id, reader),
  FOREIGN KEY (book_id) REFERENCES book (id)
) WITHOUT ROWID;

CREATE UNIQUE INDEX book_title ON book (author_id, title DESC) WHERE copies > 0;

CREATE TRIGGER lend BEFORE INSERT ON loan FOR EACH ROW
BEGIN
  SELECT RAISE(ABORT, 'no copy left') FROM book WHERE id = new.book_id AND copies = 0;
  UPDATE book SET copies = copies - 1 WHERE id = new.book_id;
END;

INSERT INTO author (name) VALUES ('Austen'), ('O''Brien');
INSERT INTO book (id, author_id, title, price) VALUES (1, 1, 'Emma', 7.5), (2, 2, 'The Third Policeman', 9)
  ON CONFLICT (id) DO UPDATE SET copies = copies + excluded.copies;
INSERT INTO loan (book_id, reader) VALUES (1, 'kim');
ALTER TABLE author ADD COLUMN portrait BLOB DEFAULT x'00ff';
DELETE FROM book WHERE id NOT IN (SELECT book_id FROM loan) RETURNING slug;
COMMIT;
