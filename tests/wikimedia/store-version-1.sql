-- A store as 0.3.0 wrote it, after look-ups on the stand-in and the import of one entity.
-- "Tom Quill" only redirects to Q1. "The Quill" and "Vell" are redirects and Wikidata's aliases,
-- but the query service was down when "Vell" was looked up.
BEGIN TRANSACTION;
CREATE TABLE answers (question TEXT PRIMARY KEY, answer TEXT, time REAL);
INSERT INTO "answers" VALUES('title:en:Ada Quill','"Q1"',1.7990836016783838272e+09);
INSERT INTO "answers" VALUES('title:en:The Quill','"Q1"',1.7990836016783967018e+09);
INSERT INTO "answers" VALUES('title:en:Tom Quill','"Q1"',1.79908360167839932435e+09);
INSERT INTO "answers" VALUES('namesakes:en:Ada Quill','["Q1"]',1.79908360168951225277e+09);
INSERT INTO "answers" VALUES('namesakes:en:The Quill','["Q1"]',1.79908360168952751161e+09);
INSERT INTO "answers" VALUES('namesakes:en:Tom Quill','[]',1.79908360168952941894e+09);
INSERT INTO "answers" VALUES('item:en:Q1','"Q1"',1.7990836016949694157e+09);
INSERT INTO "answers" VALUES('item:mul:Q1','"Q1"',1.79908360169497609135e+09);
INSERT INTO "answers" VALUES('lead:en:Q1','true',1.79908360170238518713e+09);
INSERT INTO "answers" VALUES('title:en:Vell','"Q2"',1.79908360175076317789e+09);
INSERT INTO "answers" VALUES('item:en:Q2','"Q2"',1.79908360176157045362e+09);
INSERT INTO "answers" VALUES('item:mul:Q2','"Q2"',1.79908360176157641413e+09);
INSERT INTO "answers" VALUES('lead:en:Q2','true',1.79908360176417589188e+09);
CREATE TABLE entities (id TEXT PRIMARY KEY, data TEXT NOT NULL);
INSERT INTO "entities" VALUES('Q1','{"id":"Q1","source":"wikidata","url":"https://www.wikidata.org/wiki/Q1","labels":{"en":"Ada Quill"},"aliases":{"en":["A. Quill","The Quill","Tom Quill"]},"descriptions":{"en":"politician"},"titles":{"en":"Ada Quill"},"summaries":{"en":{"text":"Ada Quill: politician.","url":"https://en.wikipedia.org/wiki/Ada_Quill","revision":3270811759}},"claims":{},"offices":[],"sitelinks":3,"article_bytes":{"en":3000}}');
INSERT INTO "entities" VALUES('Q2','{"id":"Q2","source":"wikidata","url":"https://www.wikidata.org/wiki/Q2","labels":{"en":"Vell Town"},"aliases":{"en":["Vell"]},"descriptions":{"en":"town"},"titles":{"en":"Vell Town"},"summaries":{"en":{"text":"Vell Town: town.","url":"https://en.wikipedia.org/wiki/Vell_Town","revision":1077670848}},"claims":{},"offices":[],"sitelinks":2,"article_bytes":{"en":2000}}');
INSERT INTO "entities" VALUES('own:1','{"id":"own:1","labels":{"en":"Thomas Quill"},"aliases":{"en":["Tom Quill"]}}');
CREATE TABLE names (key TEXT, id TEXT, PRIMARY KEY (key, id)) WITHOUT ROWID;
INSERT INTO "names" VALUES('a quill','Q1');
INSERT INTO "names" VALUES('ada quill','Q1');
INSERT INTO "names" VALUES('the quill','Q1');
INSERT INTO "names" VALUES('thomas quill','own:1');
INSERT INTO "names" VALUES('tom quill','Q1');
INSERT INTO "names" VALUES('tom quill','own:1');
INSERT INTO "names" VALUES('vell','Q2');
INSERT INTO "names" VALUES('vell town','Q2');
COMMIT;
PRAGMA user_version = 1;
