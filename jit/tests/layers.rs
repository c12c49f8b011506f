//! No two folders of a crate import each other, however indirectly. Cargo sees to that between crates.

use crate::support::trial;
use libtest_mimic::Trial;
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

type Module = Vec<String>;
type Imports = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for top in ["../jit", "../grader"] {
        for entry in WalkDir::new(top).max_depth(2).sort_by_file_name() {
            let root = entry.unwrap().into_path();
            if root.ends_with("src") {
                let name = root.parent().unwrap().strip_prefix("..").unwrap().display().to_string();
                trials.push(trial(format!("layers/{name}"), move || has_no_circle(&root)));
            }
        }
    }
    trials
}

fn has_no_circle(root: &Path) {
    let imports = imports_between_siblings(root);
    let folders: Vec<_> = imports.keys().filter(|module| module.is_dir()).collect();
    for one in &folders {
        for other in folders.iter().filter(|&other| one < other) {
            if let (Some(there), Some(back)) =
                (route(&imports, one, other), route(&imports, other, one))
            {
                panic!("{there:?} and then {back:?}");
            }
        }
    }
}

/// The shortest chain of imports from one module to another.
fn route<'a>(imports: &'a Imports, from: &'a Path, to: &Path) -> Option<Vec<&'a Path>> {
    let (mut routes, mut seen) = (VecDeque::from([vec![from]]), BTreeSet::new());
    while let Some(route) = routes.pop_front() {
        let last = *route.last().unwrap();
        if last == to {
            return Some(route);
        }
        for next in imports.get(last).into_iter().flatten().filter(|&next| seen.insert(next)) {
            routes.push_back([&route[..], &[next]].concat());
        }
    }
    None
}

fn imports_between_siblings(root: &Path) -> Imports {
    let mut imports = Imports::new();
    for entry in WalkDir::new(root) {
        let file = entry.unwrap().into_path();
        if file.extension().is_none_or(|it| it != "rs") || file.ends_with("tests.rs") {
            continue;
        }
        let stem = file.strip_prefix(root).unwrap().with_extension("");
        let parts = stem.iter().map(|part| part.to_string_lossy().into_owned());
        let module: Module = parts.filter(|part| part != "mod" && part != "lib").collect();
        for target in paths_in(&fs::read_to_string(&file).unwrap(), &module) {
            let Some(fork) = module.iter().zip(&target).position(|(own, other)| own != other)
            else {
                continue;
            };
            let [from, to] = [&module, &target].map(|it| root.join(it[..=fork].join("/")));
            imports.entry(from).or_default().insert(to);
        }
    }
    imports
}

/// Every path that starts from `crate` or `super`, as far as its first name within braces.
fn paths_in(text: &str, module: &Module) -> Vec<Module> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = Regex::new("//.*").unwrap().replace_all(code, "");
    let path = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^;]*)\})?").unwrap();
    let mut paths = Vec::new();
    for found in path.captures_iter(&code) {
        let mut start = module.clone();
        for part in found[1].split("::") {
            match part {
                "crate" => start.clear(),
                "super" => drop(start.pop()),
                name => start.push(name.into()),
            }
        }
        for member in found.get(2).map_or("", |it| it.as_str()).split(',') {
            let name = member.trim().split("::").next().unwrap();
            paths.push([&start[..], &[name.to_owned()]].concat());
        }
    }
    paths
}
