//! Follows an author's edits to a course on disk, and the seeds that come in with imported progress.
//!
//! Each request looks at the files' times first. That needs no help from the file system, so it works
//! on a network drive too, and a page can never be older than the edit before it.

use super::BookServer;
use crate::disk;
use crate::learner::Learner;
use axum::extract::{FromRef, Request, State};
use axum::{Json, middleware::Next, response::Response};
use course::content::Course;
use course::progress::Progress;
use serde::Serialize;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The router's state, from which a handler takes the current [`BookServer`].
#[derive(Clone)]
pub struct Live(Arc<Mutex<Served>>);

struct Served {
    app: Arc<BookServer>,
    edition: CourseVersion,
    /// False while the course on disk does not build.
    is_up_to_date: bool,
}

/// What a page asks for each second, to learn whether it is out of date.
#[derive(Clone, Serialize)]
pub struct CourseVersion {
    /// Null for the built-in course, which never changes.
    stamp: Option<String>,
    faults: Vec<String>,
}

impl Live {
    pub(super) fn new(app: BookServer) -> Live {
        let course = &app.learner.course;
        let edition =
            CourseVersion { stamp: course.root.as_deref().map(stamp), faults: faults(course) };
        Live(Arc::new(Mutex::new(Served { app: Arc::new(app), edition, is_up_to_date: true })))
    }

    /// A book that no longer builds leaves the last good one in place, under its faults.
    fn refresh(&self) {
        let mut current = self.lock();
        let Learner { course, store, seeds, .. } = &current.app.learner;
        let root = course.root.clone();
        let stamp = root.as_deref().map(stamp);
        let has_other_seeds = store.seeds().is_ok_and(|stored| stored != *seeds);
        if stamp == current.edition.stamp && !(has_other_seeds && current.is_up_to_date) {
            return;
        }
        let mut found = Vec::new();
        let app = disk::course(root.as_deref()).and_then(|course| {
            found = faults(&course);
            anyhow::ensure!(
                !course.exercises.is_empty(),
                "This page is as it was before that fault."
            );
            BookServer::new(Learner::new(course, None)?)
        });
        current.is_up_to_date = app.is_ok();
        match app {
            Ok(app) => current.app = Arc::new(app),
            Err(error) => found.push(format!("{error:#}")),
        }
        for fault in &found {
            _ = writeln!(std::io::stderr(), "{fault}\n");
        }
        current.edition = CourseVersion { stamp, faults: found };
    }

    fn lock(&self) -> MutexGuard<'_, Served> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FromRef<Live> for Arc<BookServer> {
    fn from_ref(live: &Live) -> Arc<BookServer> {
        live.lock().app.clone()
    }
}

pub async fn refresh(State(live): State<Live>, request: Request, next: Next) -> Response {
    _ = tokio::task::spawn_blocking(move || live.refresh()).await;
    next.run(request).await
}

pub async fn edition(State(live): State<Live>) -> Json<CourseVersion> {
    Json(live.lock().edition.clone())
}

fn faults(course: &Course) -> Vec<String> {
    course.faults.iter().map(ToString::to_string).collect()
}

/// Changes whenever a file of the course does.
fn stamp(root: &Path) -> String {
    let mut hasher = DefaultHasher::new();
    for folder in Course::FOLDERS {
        for entry in disk::walk(&root.join(folder)).flatten() {
            let state = entry.metadata().ok().map(|file| (file.len(), file.modified().ok()));
            (entry.path(), state).hash(&mut hasher);
        }
    }
    hasher.finish().to_string()
}
