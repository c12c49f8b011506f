//! Tests of the `asif` binary as its users meet it. Each exercise and quiz is a test of its own.

/// A trial for each of the named functions.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(crate::trial(concat!(module_path!(), "::", stringify!($test)), $test)),*]
    };
}

mod suite {
    pub mod authoring;
    pub mod book;
    pub mod browser;
    pub mod chromium;
    pub mod classes;
    pub mod classroom;
    pub mod compiling;
    pub mod diagnosis;
    pub mod inspecting;
    pub mod inspector;
    pub mod investigating;
    pub mod learning;
    pub mod quizzes;
    pub mod rewrites;
    pub mod saving;
    pub mod server;
    pub mod support;
    pub mod witnesses;
}

use libtest_mimic::{Arguments, Trial};
use std::process::ExitCode;
use suite::support::Desk;

fn main() -> ExitCode {
    let trials = [
        built_in_course(),
        suite::authoring::trials(),
        suite::book::trials(),
        suite::browser::trials(),
        suite::classes::trials(),
        suite::compiling::trials(),
        suite::diagnosis::trials(),
        suite::inspecting::trials(),
        suite::inspector::trials(),
        suite::investigating::trials(),
        suite::learning::trials(),
        suite::quizzes::trials(),
        suite::rewrites::trials(),
        suite::saving::trials(),
        suite::witnesses::trials(),
        suite::server::trials(),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit_code()
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name.trim_start_matches("main::suite::"), || {
        test();
        Ok(())
    })
}

fn built_in_course() -> Vec<Trial> {
    let check = |kind: &str, id: String| {
        trial(&format!("{kind}::{id}"), move || {
            Desk::new().asif(&["lab", "check", &id]).exits(0).prints(&id);
        })
    };
    let listed = |kind: &'static str, command: &[&str]| {
        let list = Desk::new().asif(command).exits(0).json();
        let ids = list.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned());
        ids.map(|id| check(kind, id)).collect::<Vec<_>>()
    };
    let mut trials = listed("exercise", &["list", "--json"]);
    trials.extend(listed("quiz", &["quiz", "list", "--json"]));
    trials
}
