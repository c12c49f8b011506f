//! Every built-in rewrite, against answers that are honest and unlike the author's, and ones that
//! have not done the work.
//!
//! `tests/answers/ID.txt` has the answers to the exercise ID. Each begins with a line `== correct` or
//! `== incorrect: WORDS`, and is then a whole file, or edits of the form `OLD => NEW` after a line
//! `edit subject` or `edit solution`. Parameters take their first value.

use super::support::Desk;
use libtest_mimic::Trial;
use std::fs;
use std::path::{Path, PathBuf};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for entry in walkdir::WalkDir::new("built-in").follow_links(true).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if !path.ends_with("exercise.toml") {
            continue;
        }
        let manifest: toml::Table = fs::read_to_string(&path).unwrap().parse().unwrap();
        if manifest["questions"].as_array().unwrap().iter().any(is_rewrite) {
            let name = format!("answers::{}", manifest["id"].as_str().unwrap());
            let folder = PathBuf::from(path.parent().unwrap());
            trials.push(crate::trial(&name, move || grades_each(&folder, manifest)));
        }
    }
    trials
}

fn is_rewrite(question: &toml::Value) -> bool {
    question.get("require").is_some()
        && ["pass", "chain"].iter().all(|it| question.get(it).is_none())
}

fn grades_each(folder: &Path, mut manifest: toml::Table) {
    let (desk, id) = (Desk::new(), manifest["id"].as_str().unwrap().to_owned());
    let mut values = Vec::new();
    for (name, list) in
        manifest.get_mut("parameters").and_then(|it| it.as_table_mut()).into_iter().flatten()
    {
        list.as_array_mut().unwrap().truncate(1);
        values.push((
            format!("{{{{{name}}}}}"),
            list[0].as_str().map_or(list[0].to_string(), Into::into),
        ));
    }
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        desk.write(
            &format!("course/exercises/1/x/{}", file.file_name().display()),
            fs::read(file.path()).unwrap(),
        );
    }
    desk.write("course/exercises/1/x/exercise.toml", manifest.to_string());

    let answers = fs::read_to_string(format!("tests/answers/{id}.txt")).unwrap();
    let (mut honest, mut dishonest) = (0, 0);
    for section in format!("\n{answers}").split("\n== ").skip(1) {
        let (heading, body) = section.split_once('\n').unwrap();
        let (verdict, words) = heading.split_once(": ").unwrap_or((heading, ""));
        let answer = values
            .iter()
            .fold(spelled(folder, body), |text, (name, value)| text.replace(name, value));
        let reply = desk.asif(&["answer", "--json", &id, "fix", "--", &answer]).json();
        let message = reply["message"].as_str().unwrap_or_default();
        assert!(reply["verdict"] == verdict && message.contains(words), "{section}\n{message}");
        *(if verdict == "correct" { &mut honest } else { &mut dishonest }) += 1;
    }
    assert!(honest >= 3 && dishonest >= 1);
}

fn spelled(folder: &Path, body: &str) -> String {
    let Some((stem, edits)) = body.strip_prefix("edit ").map(|it| it.split_once('\n').unwrap())
    else {
        return body.to_owned();
    };
    let read = |extension| fs::read_to_string(folder.join(stem).with_extension(extension));
    let mut text = read("c").or_else(|_| read("cpp")).unwrap();
    for (old, new) in edits.lines().filter_map(|line| line.split_once(" =>")) {
        assert!(text.contains(old), "{stem} has no {old}");
        text = text.replace(old, &new.replace("\\n", "\n"));
    }
    text
}
