//! Reading a roster from Canvas, Moodle or a spreadsheet. What is ambiguous is refused, by its line.

mod matching;
mod student;

use crate::disk;
pub use matching::Register;
pub use student::Student;
use student::without_zeros;

use anyhow::{Context, Result, bail, ensure};
use course::text::{excerpt, pattern, suggest};
use std::collections::{BTreeMap, HashMap};
use std::{path::Path, str::FromStr};
use strum::{EnumString, VariantNames};

pub struct Roster {
    pub students: Vec<Student>,
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
enum RosterField {
    CanvasId,
    Id,
    Login,
    Email,
    Name,
    FirstName,
    LastName,
    Section,
}

const IDENTIFIERS: [RosterField; 4] =
    [RosterField::CanvasId, RosterField::Id, RosterField::Login, RosterField::Email];

/// The usual headings, as [`plain`] spells them.
const HEADINGS: [(RosterField, &[&str]); 7] = [
    (RosterField::Id, &["id", "sisuserid", "idnumber", "studentid", "studentnumber", "sid"]),
    (RosterField::Login, &["sisloginid", "login", "loginid", "username", "netid"]),
    (RosterField::Email, &["email", "emailaddress", "mail"]),
    (RosterField::Name, &["student", "name", "fullname", "studentname"]),
    (RosterField::FirstName, &["firstname", "givenname", "first"]),
    (RosterField::LastName, &["lastname", "surname", "familyname", "last"]),
    (RosterField::Section, &["section", "group", "groups"]),
];

/// The instructor's word for what a column holds: `id=Matrikelnummer`.
#[derive(Clone, Debug)]
pub struct NamedColumn(RosterField, String);

impl FromStr for NamedColumn {
    type Err = String;

    fn from_str(text: &str) -> Result<NamedColumn, String> {
        let (field, heading) =
            text.split_once('=').ok_or("write FIELD=HEADING, as in id=Number")?;
        let unknown =
            |_| format!("unknown field `{field}`{}", suggest(field, RosterField::VARIANTS));
        Ok(NamedColumn(field.trim().parse().map_err(unknown)?, heading.to_owned()))
    }
}

/// A line's number, and its cells.
type RosterRow = (u64, Vec<String>);

impl Roster {
    pub fn read(path: &Path, columns: &[NamedColumn]) -> Result<Roster> {
        let bytes = disk::read(path)?;
        Roster::parse(&bytes, columns).with_context(|| format!("the roster {}", path.display()))
    }

    fn parse(bytes: &[u8], columns: &[NamedColumn]) -> Result<Roster> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        ensure!(!is_malformed, "it is not UTF-8; save it as “CSV UTF-8”");
        if let Some(index) = text.lines().position(|line| line.contains('\0')) {
            bail!(
                "line {} has a zero byte, so it is damaged or not UTF-8; save it as “CSV UTF-8”",
                index + 1
            );
        }
        // The separator is the one under which some row has the most headings.
        let mut best: Option<(ColumnLayout, Vec<RosterRow>)> = None;
        for separator in *b",;\t|" {
            let rows = rows(&text, separator)?;
            for (index, (_, cells)) in rows.iter().enumerate() {
                if let Some(layout) = ColumnLayout::of(cells, columns)
                    && best.as_ref().is_none_or(|best| layout.places.len() > best.0.places.len())
                {
                    best = Some((layout, rows[index + 1..].to_vec()));
                }
            }
        }
        let Some((layout, rows)) = best else {
            let named = columns.iter().map(|column| format!(" and `{}`", column.1));
            bail!(
                "no row has the heading ID, Email or Login{}. Names alone cannot tell students \
                 apart; `--column id=HEADING` names another column",
                named.collect::<String>()
            );
        };
        layout.check()?;
        let (mut students, mut seen) = (Vec::new(), HashMap::new());
        for (line, cells) in rows {
            let student = layout.student(&cells).with_context(|| format!("line {line}"))?;
            let Some(student) = student else { continue };
            let Student { id, canvas_id, number, login, email, .. } = &student;
            let identifiers = [id, canvas_id, number, login, email].into_iter().enumerate();
            for (kind, value) in identifiers.filter(|it| !it.1.is_empty()) {
                if let Some(first) = seen.insert((kind, value.to_lowercase()), line) {
                    bail!("lines {first} and {line} both have `{}`", excerpt(value));
                }
            }
            students.push(student);
        }
        ensure!(!students.is_empty(), "it has a header but no students");
        Ok(Roster { students })
    }
}

fn rows(text: &str, separator: u8) -> Result<Vec<RosterRow>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator);
    let rows = reader.from_reader(text.as_bytes()).into_records().map(|record| {
        let record = record?;
        // The reader's own position is that of any empty lines before the record.
        let (line, start) = record.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let skipped = text[start..].bytes().take_while(|&byte| byte == b'\n').count();
        Ok((line + skipped as u64, record.iter().map(unguarded).collect()))
    });
    rows.collect()
}

/// A cell without what keeps a spreadsheet from reading it as a formula or a number.
fn unguarded(cell: &str) -> String {
    let guarded = pattern!(r#"(?s)^(?:'([=+@\d-].*)|="([^"]*)")$"#);
    guarded.replace(cell.trim(), "$1$2").into_owned()
}

/// A heading without its case, spaces and punctuation.
fn plain(heading: &str) -> String {
    heading.to_lowercase().matches(char::is_alphanumeric).collect()
}

struct ColumnLayout {
    header: Vec<String>,
    /// The columns that seem to hold each field.
    places: BTreeMap<RosterField, Vec<usize>>,
}

impl ColumnLayout {
    /// If `cells` can be the header.
    fn of(cells: &[String], named: &[NamedColumn]) -> Option<ColumnLayout> {
        let headings: Vec<_> = cells.iter().map(|cell| plain(cell)).collect();
        let is_canvas = headings.iter().any(|heading| heading == "sisloginid");
        let field = |heading: &String| {
            let usual = match heading.as_str() {
                "id" if is_canvas => Some(RosterField::CanvasId),
                heading => HEADINGS.iter().find(|it| it.1.contains(&heading)).map(|it| it.0),
            };
            let usual = usual.filter(|field| named.iter().all(|column| column.0 != *field));
            named.iter().find(|column| plain(&column.1) == *heading).map(|it| it.0).or(usual)
        };
        let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, field) in
            headings.iter().enumerate().filter_map(|(i, it)| Some((i, field(it)?)))
        {
            places.entry(field).or_default().push(index);
        }
        let is_whole = named.iter().all(|column| places.contains_key(&column.0))
            && IDENTIFIERS.iter().any(|field| places.contains_key(field));
        is_whole.then(|| ColumnLayout { header: cells.to_vec(), places })
    }

    fn check(&self) -> Result<()> {
        for (field, places) in self.places.iter().filter(|it| IDENTIFIERS.contains(it.0)) {
            if let [one, other, ..] = places[..] {
                let (one, other) = (excerpt(&self.header[one]), excerpt(&self.header[other]));
                let field = RosterField::VARIANTS[*field as usize];
                bail!(
                    "either `{one}` or `{other}` could be the {field}; choose with `--column {field}=HEADING`"
                );
            }
        }
        Ok(())
    }

    /// The student in a row, unless it is one of the rows that hold none.
    fn student(&self, cells: &[String]) -> Result<Option<Student>> {
        let cell = |field| {
            let cell = self.places.get(&field).and_then(|places| cells.get(places[0]));
            cell.cloned().unwrap_or_default()
        };
        let name =
            match [RosterField::Name, RosterField::LastName, RosterField::FirstName].map(cell) {
                [whole, ..] if !whole.is_empty() => whole,
                [_, last, first] if last.is_empty() || first.is_empty() => last + &first,
                [_, last, first] => format!("{last}, {first}"),
            };
        let [canvas_id, number, login, email] = IDENTIFIERS.map(cell);
        // Canvas adds a test student. Its login is a hash, but so are some real students'.
        let is_test_student = !canvas_id.is_empty()
            && number.is_empty()
            && ["studenttest", "teststudent"].contains(&plain(&name).as_str());
        if cells == self.header || is_test_student {
            return Ok(None);
        }
        ensure!(
            cells.iter().skip(self.header.len()).all(String::is_empty),
            "it has more cells than the header; put quotes around a name with a comma"
        );
        let section = cell(RosterField::Section);
        let student = Student { id: String::new(), name, canvas_id, number, login, email, section };
        let Some(id) = student.identifiers().next().cloned() else {
            let is_nobody = ["", "pointspossible"].contains(&plain(&student.name).as_str());
            ensure!(is_nobody, "`{}` has no ID, login or email address", excerpt(&student.name));
            return Ok(None);
        };
        for identifier in student.identifiers() {
            let shown = excerpt(identifier);
            ensure!(
                !pattern!(r"^\d+[.,](\d+[eE]\+\d+|0+)$").is_match(identifier),
                "a spreadsheet has taken the ID `{shown}` for a number; format its column as text"
            );
        }
        // Words where an ID should be are a name, in a row whose cells have shifted.
        for id in [&student.canvas_id, &student.number] {
            let is_words = id.contains(' ') && !id.contains(|c: char| c.is_ascii_digit());
            ensure!(!is_words, "`{}` is not an ID", excerpt(id));
        }
        let mut texts = student.identifiers().chain([&student.name, &student.section]);
        let runs_on = texts.any(|cell| cell.contains('\n'));
        drop(texts);
        ensure!(!runs_on, "a cell runs on to the next line; is a closing quote missing?");
        let name = if student.name.is_empty() { id.clone() } else { student.name };
        Ok(Some(Student { id, name, ..student }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: impl AsRef<[u8]>, columns: &[&str]) -> Result<Vec<String>, String> {
        let columns: Vec<_> = columns.iter().map(|it| it.parse().unwrap()).collect();
        let roster =
            Roster::parse(text.as_ref(), &columns).map_err(|error| format!("{error:#}"))?;
        Ok(roster.students.iter().map(|it| format!("{}={}", it.id, it.name)).collect())
    }

    #[test]
    fn a_roster_is_read_however_it_was_saved() {
        let clean =
            "Name,ID\n\"Núñez, José\",00123\n李雷,7\n\"Lee, Sam\",8\n\"Lee, Sam\",9\n=1+1,10\n";
        let wanted = ["00123=Núñez, José", "7=李雷", "8=Lee, Sam", "9=Lee, Sam", "10==1+1"];
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            clean.to_owned(),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            format!("Compilers; autumn\n\n{}", clean.replace(",", ";").replace("; ", ", ")),
            clean.replace("Name,ID\n", " NAME , Student id \n,\n\n").replace("=1", "'=1"),
        ];
        for bytes in saved.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(read(bytes, &[]).unwrap(), wanted);
        }
    }

    #[test]
    fn canvas_rows_that_are_not_students_are_passed_over() {
        let roster = "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Lab (7)\n\
                      ,,,,,,Manual Posting\n    Points Possible,,,,,,\"10,00\"\n\
                      Lee,Sam,41,00123,slee,A,\nStudent,Test,99,,0a1b,A,\n";
        assert_eq!(read(roster, &[]).unwrap(), ["41=Lee, Sam"]);
    }

    #[test]
    fn an_odd_login_is_a_login() {
        let hash = "0a1b".repeat(10);
        let roster =
            format!("Student,ID,SIS User ID,SIS Login ID\nAnn,1,7,ann lee\nBo,2,,{hash}\n");
        assert_eq!(read(roster, &[]).unwrap(), ["1=Ann", "2=Bo"]);
    }

    #[test]
    fn columns_in_another_language_can_be_named() {
        let roster = "Vorname;Nachname;ID-Nummer;E-Mail-Adresse\nSam;Lee;;S.Lee@example.org\n";
        assert!(read(roster, &[]).unwrap_err().contains("--column"));
        let columns = ["first-name=Vorname", "last-name=nachname", "email=E-Mail-Adresse"];
        assert_eq!(read(roster, &columns).unwrap(), ["S.Lee@example.org=Lee, Sam"]);
    }

    #[test]
    fn a_student_is_known_again_on_another_kind_of_roster() {
        let only = |text: &str| Roster::parse(text.as_bytes(), &[]).unwrap().students.remove(0);
        let canvas = only("Student,ID,SIS User ID,SIS Login ID\nAnn Lee,41,00123,ann\n");
        for (roster, is_same) in [
            ("ID,Email\n00123,ann@example.org\n", true),
            ("Login,Email\nANN,ann@example.org\n", true),
            ("ID\nann\n", true),
            ("Name,ID\n\"Lee, Ann\",41\n", true),
            ("Name,ID\nCy,41\n", false),
            ("ID,Login\n00124,ann\n", false),
            ("ID,Email\n41,bob@example.org\n", false),
        ] {
            assert_eq!(
                [canvas.is(&only(roster)), only(roster).is(&canvas)],
                [is_same; 2],
                "{roster}"
            );
        }
    }

    #[test]
    fn what_is_ambiguous_is_refused() {
        for (roster, reason) in [
            (&b"Name,ID\nA,1\n\nB,1\n"[..], "lines 2 and 4 both have `1`"),
            (b"Name,ID\nLee, Sam,1\n", "line 2: it has more cells"),
            (b"Name,ID\nA,\n", "line 2: `A` has no ID"),
            (b"ID,Name\n1,\"A\n2,B\n", "closing quote"),
            (b"Name,ID\nA,1.23E+08\n", "for a number"),
            (b"Name,ID,SID\nA,1,2\n", "--column id=HEADING"),
            (b"Name,ID\nN\xfa\xf1ez,1\n", "not UTF-8"),
            (b"Name,ID\nA\0,1\n", "line 2 has a zero byte"),
            (b"Name,ID\n", "no students"),
        ] {
            let message = read(roster, &[]).unwrap_err();
            assert!(message.contains(reason), "{message}");
        }
    }
}
