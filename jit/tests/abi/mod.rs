//! asif's code and gcc's must be able to call each other, whatever the signature.
//!
//! Both compile the same generated functions. gcc's copy has no data and no relocations, so the
//! program maps that file itself, and asif needs no way to load a foreign library.

mod generator;

use asif_jit::{Includes, Job, Source, worker};
use generator::Generator;
use libtest_mimic::Failed;
use std::fs;
use std::process::Command;

const DRIVER: &str = include_str!("driver.c");
const SIGNATURES: usize = 20;

pub fn check(seed: u64) -> Result<(), Failed> {
    let mut generator = Generator::new(seed);
    (0..SIGNATURES).try_for_each(|number| generator.signature(number))?;
    let each: String = (0..SIGNATURES).map(|number| format!(" X({number})")).collect();
    let header = generator.text
        + &format!("#define SIGNATURES {SIGNATURES}\n#define EACH_SIGNATURE(X){each}\n");

    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("driver.c"), DRIVER)?;
    fs::write(folder.path().join("signatures.h"), &header)?;
    let flags = "-O1 -w -Wno-psabi -Wno-packed-bitfield-compat -fPIC -fno-stack-protector \
                 -minline-all-stringops -shared -nostdlib -Wl,-e,find,-z,noseparate-code,-z,defs";
    let mut gcc = Command::new("gcc");
    gcc.args(flags.split(' ')).args(["driver.c", "-o", "library"]).current_dir(&folder);
    if !gcc.status()?.success() {
        return Err("gcc could not build the library".into());
    }

    for level in ["-O0", "-O2"] {
        let flags = format!("{level} --verify").parse()?;
        let mut job = Job::new(vec![Source::new("driver.c", DRIVER)], flags);
        job.includes = Includes::Only(vec![Source::new("signatures.h", &header)]);
        job.arguments = vec![folder.path().join("library").display().to_string()];
        job.limits.sandbox = false;
        let run = worker::measure(&job)?;
        if run.stdout != "done\n" {
            let (kept, stop, messages) = (folder.keep(), run.stop, run.diagnostics);
            return Err(
                format!("{level}, in {kept:?}:\n{}{stop:?} {messages:?}", run.stdout).into()
            );
        }
    }
    Ok(())
}
