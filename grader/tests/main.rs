//! Tests of the `asif` binary as its users meet it. Each chapter's exercises are one test.

/// A trial for each of the named functions.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(crate::trial(concat!(module_path!(), "::", stringify!($test)), $test)),*]
    };
}

mod suite {
    pub mod answers;
    pub mod authoring;
    pub mod book;
    pub mod browser;
    pub mod classes;
    pub mod classroom;
    pub mod compiling;
    pub mod costs;
    pub mod diagnosis;
    pub mod drafts;
    pub mod driver;
    pub mod emulating;
    pub mod gradebook;
    pub mod handwritten;
    pub mod homework;
    pub mod host;
    pub mod inspecting;
    pub mod inspector;
    pub mod instructions;
    pub mod investigating;
    pub mod kinds;
    pub mod labs;
    pub mod learning;
    pub mod oracle;
    pub mod passes;
    pub mod peers;
    pub mod quizzes;
    pub mod reviewing;
    pub mod rewrites;
    pub mod rulings;
    pub mod saving;
    pub mod school;
    pub mod secrets;
    pub mod server;
    pub mod site;
    pub mod site_course;
    pub mod sitting;
    pub mod stepping;
    pub mod support;
    pub mod term;
    pub mod terms;
    pub mod trouble;
    pub mod upgrading;
    pub mod witnesses;
}

use libtest_mimic::{Arguments, Trial};
use std::thread::available_parallelism;
use std::{collections::BTreeMap, process::ExitCode};
use suite::support::Desk;

/// The beginnings of the names of tests that run only with `ASIF_THOROUGH` set. With them, CI would not end in time.
const LONG: [&str; 20] = [
    "stepping::a_long_run",
    "stepping::the_playground",
    "site_course::",
    "book::the_built_in_book_builds",
    "site::a_runaway",
    "site::it_works_offline",
    "site::the_stepper_steps",
    "site::two_courses",
    "site::it_fits_a_phone",
    "site::refused_storage",
    "site::a_program_is_shared",
    "inspector::three_compilers",
    "inspector::the_playground",
    "inspector::an_",
    "inspector::a_",
    "drafts::a_",
    "kinds::every_kind_is_answered_in_the_book",
    "handwritten::what_does_not_assemble",
    "investigating::why_keeps_to_its_timeout",
    "browser::every_page_fits_a_phone",
];

fn main() -> ExitCode {
    let trials = [
        // The longest goes first.
        suite::site_course::trials(),
        built_in_course(),
        suite::answers::trials(),
        suite::authoring::trials(),
        suite::book::trials(),
        suite::browser::trials(),
        suite::classes::trials(),
        suite::compiling::trials(),
        suite::diagnosis::trials(),
        suite::drafts::trials(),
        suite::emulating::trials(),
        suite::inspecting::trials(),
        suite::inspector::trials(),
        suite::costs::trials(),
        suite::instructions::trials(),
        suite::investigating::trials(),
        suite::gradebook::trials(),
        suite::handwritten::trials(),
        suite::homework::trials(),
        suite::rulings::trials(),
        suite::secrets::trials(),
        suite::term::trials(),
        suite::kinds::trials(),
        suite::labs::trials(),
        suite::passes::trials(),
        suite::peers::trials(),
        suite::learning::trials(),
        suite::quizzes::trials(),
        suite::reviewing::trials(),
        suite::rewrites::trials(),
        suite::saving::trials(),
        suite::site::trials(),
        suite::sitting::trials(),
        suite::stepping::trials(),
        suite::terms::trials(),
        suite::trouble::trials(),
        suite::upgrading::trials(),
        suite::witnesses::trials(),
        suite::server::trials(),
    ];
    // Many of them spend much of their time waiting for a browser or a clock.
    let mut arguments = Arguments::from_args();
    arguments.test_threads.get_or_insert(2 * available_parallelism().map_or(1, usize::from));
    let is_thorough = std::env::var_os("ASIF_THOROUGH").is_some();
    let chosen = trials.into_iter().flatten().map(|trial| {
        let is_left_out = !is_thorough && LONG.iter().any(|it| trial.name().starts_with(it));
        if is_left_out { trial.with_ignored_flag(true) } else { trial }
    });
    libtest_mimic::run(&arguments, chosen.collect()).exit_code()
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name.trim_start_matches("main::suite::"), || {
        test();
        Ok(())
    })
}

fn built_in_course() -> Vec<Trial> {
    let listed = |command: &[&str]| Desk::new().asif(command).exits(0).json();
    let (exercises, quizzes) = (listed(&["list", "--json"]), listed(&["quiz", "list", "--json"]));
    let mut groups = BTreeMap::<String, Vec<String>>::new();
    for item in [exercises, quizzes].iter().flat_map(|list| list.as_array().unwrap()) {
        let group = item.get("chapter").map_or("quizzes".into(), ToString::to_string);
        let id = item["id"].as_str().unwrap().to_owned();
        groups.entry(group.replace('"', "")).or_default().push(id);
    }
    let check = |(group, ids): (String, Vec<String>)| {
        trial(&format!("course::{group}"), move || {
            let ids = ids.iter().map(String::as_str);
            let command: Vec<_> = ["lab", "check"].into_iter().chain(ids.clone()).collect();
            let desk = Desk::new();
            ids.fold(desk.asif(&command).exits(0), |ran, id| ran.prints(id));
        })
    };
    groups.into_iter().map(check).collect()
}
