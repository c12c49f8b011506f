//! Keeps apart the progress of courses that give one ID to different exercises.
//!
//! Courses share the first store for as long as they can, so that a copy, a later edition or a course
//! that has been moved finds its progress there. Each store lists the exercises of the courses that use
//! it. A course that clashes with that list gets a store of its own, and takes its progress along.

use super::Store;
use anyhow::Result;
use course::content::Course;
use course::format::lot;
use course::progress::{Progress, QuestionId};
use rusqlite::params;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// One course, as a store lists it.
struct Tenant {
    /// Empty for the built-in course.
    folder: String,
    /// Of the files that each exercise's author wrote, by its ID.
    digests: BTreeMap<String, i64>,
}

/// What a store's list says about a tenant.
#[derive(Default)]
struct Standing {
    own: BTreeMap<String, i64>,
    /// The IDs that another course, which is still there, gives to other exercises.
    clashes: BTreeSet<String>,
}

impl Tenant {
    fn of(course: &Course) -> Result<Tenant> {
        let folder =
            course.root.as_deref().map(Path::canonicalize).transpose()?.unwrap_or_default();
        let mut digests = BTreeMap::new();
        for exercise in &course.exercises {
            let written =
                exercise.paths().filter(|path| !path.ends_with(course::peers::record::FILE));
            let text: String = written.filter_map(|path| course.files.text(&path)).collect();
            digests.insert(exercise.id().to_owned(), lot(&text).cast_signed());
        }
        Ok(Tenant { folder: folder.display().to_string(), digests })
    }
}

impl Store {
    /// The store of `course`, under `home`.
    pub(super) fn of_course(home: &Path, course: &Course) -> Result<Store> {
        let tenant = Tenant::of(course)?;
        let place = |number: usize| -> PathBuf {
            if number == 1 { home.into() } else { home.join(format!("course-{number}")) }
        };
        let mut stores = Vec::new();
        while stores.is_empty() || place(stores.len() + 1).is_dir() {
            let store = Store::open(&place(stores.len() + 1))?;
            stores.push((store.standing(&tenant)?, store));
        }
        let known = stores.iter().rposition(|it| !it.0.own.is_empty());
        let open = stores.iter().position(|it| it.0.clashes.is_empty());
        let next = place(stores.len() + 1);
        let (standing, store) = stores.swap_remove(known.or(open).unwrap_or(0));
        if standing.clashes.is_empty() {
            if standing.own != tenant.digests {
                store.list(&tenant.folder, &tenant.digests)?;
            }
            return Ok(store);
        }
        let own = Store::open(&next)?;
        store.hand_over(&standing, &own)?;
        own.list(&tenant.folder, &tenant.digests)?;
        store.list(&tenant.folder, &BTreeMap::new())?;
        Ok(own)
    }

    fn standing(&self, tenant: &Tenant) -> Result<Standing> {
        self.with(|db| {
            let (mut standing, mut query) =
                (Standing::default(), db.prepare("SELECT * FROM tenants")?);
            for row in query.query_map([], |row| row.try_into())? {
                let (folder, exercise, digest): (String, String, i64) = row?;
                if folder == tenant.folder {
                    standing.own.insert(exercise, digest);
                } else if tenant.digests.get(&exercise).is_some_and(|&own| own != digest)
                    && (folder.is_empty() || Path::new(&folder).join("exercises").is_dir())
                {
                    standing.clashes.insert(exercise);
                }
            }
            Ok(standing)
        })
    }

    fn list(&self, folder: &str, digests: &BTreeMap<String, i64>) -> Result<()> {
        self.transaction(|db| {
            db.execute("DELETE FROM tenants WHERE folder = ?", [folder])?;
            let mut insert = db.prepare("INSERT INTO tenants VALUES (?, ?, ?)")?;
            digests
                .iter()
                .try_for_each(|(id, digest)| insert.execute(params![folder, id, digest]).map(drop))
        })
    }

    /// Copies everything but what can only be the other course's.
    fn hand_over(&self, standing: &Standing, to: &Store) -> Result<()> {
        let unlisted: BTreeSet<String> = self.with(|db| {
            db.prepare("SELECT exercise FROM begun_before_tenants")?
                .query_map([], |row| row.get(0))?
                .collect()
        })?;
        let is_theirs = |name: &str| {
            QuestionId::from_name(name).is_some_and(|QuestionId(id, _)| {
                standing.clashes.contains(id)
                    && !standing.own.contains_key(id)
                    && !unlisted.contains(id)
            })
        };
        let mut record = self.record()?;
        record.questions.retain(|name, _| !is_theirs(name));
        record.drafts.retain(|name, _| !is_theirs(name));
        to.merge(&record).map(drop)
    }
}
