-- Fills, indexes and queries a database on disk, with a journal and then with a mapped log.
CREATE TABLE entry(id INTEGER PRIMARY KEY, account TEXT, amount INTEGER);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
INSERT INTO entry SELECT i, 'account ' || (i * i % 23), i * 7919 % 1000 - 500 FROM n;
CREATE INDEX by_account ON entry(account, amount);
SELECT account, count(*), sum(amount) FROM entry GROUP BY account ORDER BY 3 DESC LIMIT 3;
BEGIN;
DELETE FROM entry;
ROLLBACK;
PRAGMA journal_mode = WAL;
PRAGMA mmap_size = 10000000;
DELETE FROM entry WHERE amount < 0;
VACUUM;
.open ledger.db
SELECT count(*), sum(amount) FROM entry;
PRAGMA integrity_check;
PRAGMA page_count;
