//! The tables of a class, and how a file from any earlier release is brought up to date.

pub const APPLICATION_ID: i32 = i32::from_be_bytes(*b"asiC");

/// Add to the end; never edit one. A sheet is a submission file's JSON, and a grade an export's.
pub const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE class (
        title TEXT NOT NULL,
        course TEXT,
        secret TEXT NOT NULL,
        edition INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE TABLE students (
        key INTEGER PRIMARY KEY,
        details TEXT NOT NULL,
        token TEXT NOT NULL UNIQUE,
        -- The place on the roster, or null for one who has left it.
        position INTEGER
    ) STRICT;
    CREATE TABLE assignments (
        quiz TEXT NOT NULL UNIQUE,
        schedule TEXT NOT NULL,
        released INTEGER NOT NULL DEFAULT FALSE,
        grading INTEGER NOT NULL DEFAULT 1
    ) STRICT;
    CREATE TABLE extensions (
        student INTEGER NOT NULL REFERENCES students,
        -- Empty for every quiz.
        quiz TEXT NOT NULL,
        minutes INTEGER NOT NULL,
        percent INTEGER NOT NULL,
        PRIMARY KEY (student, quiz)
    ) STRICT;
    CREATE TABLE sheets (
        student INTEGER NOT NULL REFERENCES students,
        quiz TEXT NOT NULL,
        revision INTEGER NOT NULL,
        sheet TEXT NOT NULL,
        PRIMARY KEY (student, quiz)
    ) STRICT;
    CREATE TABLE grades (
        student INTEGER NOT NULL REFERENCES students,
        quiz TEXT NOT NULL,
        grading INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        grade TEXT NOT NULL,
        time INTEGER NOT NULL DEFAULT (unixepoch()),
        PRIMARY KEY (student, quiz, grading, revision)
    ) STRICT;
",
    "
    -- 0 until the quiz's files have been copied in. `class.edition` counts the copies.
    ALTER TABLE assignments ADD COLUMN edition INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE edition_files (
        edition INTEGER NOT NULL,
        path TEXT NOT NULL,
        contents BLOB NOT NULL,
        PRIMARY KEY (edition, path)
    ) STRICT;
    CREATE TABLE closings (
        student INTEGER NOT NULL REFERENCES students,
        quiz TEXT NOT NULL,
        closes TEXT NOT NULL,
        PRIMARY KEY (student, quiz)
    ) STRICT;
    -- When the student was shown the answers, and whether the instructor has let them go on since.
    ALTER TABLE sheets ADD COLUMN shown TEXT;
    ALTER TABLE sheets ADD COLUMN reopened INTEGER NOT NULL DEFAULT FALSE;
    ALTER TABLE grades ADD COLUMN has_score INTEGER NOT NULL DEFAULT FALSE;
    UPDATE grades SET has_score = (grade ->> 'score') NOTNULL;
    CREATE TABLE late_answers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        student INTEGER NOT NULL REFERENCES students,
        quiz TEXT NOT NULL,
        question TEXT NOT NULL,
        answer TEXT NOT NULL,
        typed INTEGER NOT NULL,
        after_key INTEGER NOT NULL,
        accepted INTEGER NOT NULL DEFAULT FALSE
    ) STRICT;
    CREATE INDEX late_answers_by_sheet ON late_answers (student, quiz);
",
    "
    -- The edition of the whole course that the book is made from, or 0 until one is copied in.
    ALTER TABLE class ADD COLUMN book INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE class ADD COLUMN settings TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE students ADD COLUMN seed INTEGER NOT NULL DEFAULT 0;
    UPDATE students SET seed = random() & 0x7fffffff;
    -- The sections that they have left, each with when.
    ALTER TABLE students ADD COLUMN moves TEXT NOT NULL DEFAULT '[]';
    -- The stand-in through whom an instructor tries the class. It is on no roster.
    ALTER TABLE students ADD COLUMN is_preview INTEGER NOT NULL DEFAULT FALSE;
    CREATE INDEX students_by_section ON students (details ->> 'section') WHERE position NOTNULL;
    CREATE TABLE staff (details TEXT NOT NULL, token TEXT NOT NULL UNIQUE) STRICT;
    ALTER TABLE assignments ADD COLUMN policy TEXT NOT NULL DEFAULT '{}';
    -- Copied out of the JSON, so that a whole class can be surveyed without reading any.
    ALTER TABLE sheets ADD COLUMN started TEXT;
    ALTER TABLE sheets ADD COLUMN handed_in INTEGER NOT NULL DEFAULT FALSE;
    UPDATE sheets SET started = sheet ->> 'started', handed_in = (sheet ->> 'handed_in') NOTNULL;
    ALTER TABLE grades DROP COLUMN has_score;
    ALTER TABLE grades ADD COLUMN score REAL;
    UPDATE grades SET score = grade ->> 'score';
    CREATE INDEX scores ON grades (quiz, grading, student, revision, score);
    -- The log of what staff have done. Nothing in it is ever changed, but for `undone`.
    CREATE TABLE rulings (
        id INTEGER PRIMARY KEY,
        time TEXT NOT NULL,
        who TEXT NOT NULL,
        by_assistant INTEGER NOT NULL,
        reason TEXT NOT NULL,
        -- Empty for every assignment.
        assignment TEXT NOT NULL,
        student INTEGER REFERENCES students,
        act TEXT NOT NULL,
        undone INTEGER NOT NULL DEFAULT FALSE
    ) STRICT;
    CREATE INDEX rulings_by_assignment ON rulings (assignment, student);
    -- The sheet that a ruling displaced. Undoing the ruling exchanges it with the one in force.
    CREATE TABLE shelved_sheets (
        ruling INTEGER PRIMARY KEY REFERENCES rulings,
        sheet TEXT NOT NULL,
        shown TEXT,
        reopened INTEGER NOT NULL
    ) STRICT;
    -- When the sheet that it was meant for was started.
    ALTER TABLE late_answers ADD COLUMN started TEXT;
    UPDATE late_answers SET started =
        (SELECT started FROM sheets WHERE (student, quiz) = (late_answers.student, late_answers.quiz));
    CREATE TABLE homework (id TEXT NOT NULL UNIQUE, terms TEXT NOT NULL) STRICT;
    -- Work in the book. A `round` is 0, or the ruling that granted a fresh attempt.
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY,
        student INTEGER NOT NULL REFERENCES students,
        question TEXT NOT NULL,
        round INTEGER NOT NULL,
        time INTEGER NOT NULL,
        correct INTEGER NOT NULL,
        -- Made after the answer was shown, or when no attempt was left.
        practice INTEGER NOT NULL,
        seed INTEGER NOT NULL,
        misconception TEXT,
        diagnosis TEXT,
        answer TEXT NOT NULL
    ) STRICT;
    CREATE INDEX attempts_by_student ON attempts (student, question, id, round, time, correct, practice);
    CREATE TABLE help (
        student INTEGER NOT NULL REFERENCES students,
        question TEXT NOT NULL,
        round INTEGER NOT NULL,
        hints INTEGER NOT NULL DEFAULT 0,
        revealed INTEGER NOT NULL DEFAULT FALSE,
        PRIMARY KEY (student, question, round)
    ) STRICT;
    CREATE TABLE drafts (
        student INTEGER NOT NULL REFERENCES students,
        name TEXT NOT NULL,
        history TEXT NOT NULL,
        PRIMARY KEY (student, name)
    ) STRICT;
",
];
