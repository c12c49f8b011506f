//! asif's flags as a peer spells them. Those that only asif has, or that only print, are left out.

use base::flags::{AutoInit, Edition, Flags, Level, Standard};

/// Turns off what asif never does, and hardening that some distributions turn on. Each would add
/// instructions of its own. These follow the level, which in clang turns vectorizing back on.
pub fn plain(is_clang: bool) -> Vec<&'static str> {
    let common =
        ["-fno-stack-protector", "-fcf-protection=none", "-U_FORTIFY_SOURCE", "-fno-unroll-loops"];
    let own: &[&str] =
        if is_clang { &["-fno-vectorize", "-fno-slp-vectorize"] } else { &["-fno-tree-vectorize"] };
    [&common, own].concat()
}

pub fn of(flags: &Flags, is_clang: bool, is_cxx: bool) -> Vec<String> {
    let switches = [
        (true, "-w"),
        (!is_clang && !flags.trust_loop_bounds, "-fno-aggressive-loop-optimizations"),
        (is_clang, "-fno-addrsig"),
        (!is_clang, "-fno-tree-vectorize"),
        (flags.signed_overflow_wraps, "-fwrapv"),
        (flags.pointer_overflow_wraps, "-fno-strict-overflow"),
        (!flags.strict_aliasing, "-fno-strict-aliasing"),
        (!flags.delete_null_checks, "-fno-delete-null-pointer-checks"),
        (!flags.inline, "-fno-inline"),
        (is_cxx, "-fno-exceptions"),
        (is_cxx && !flags.threadsafe_statics, "-fno-threadsafe-statics"),
        (!flags.builtins, "-fno-builtin"),
        (flags.auto_init == AutoInit::Zero, "-ftrivial-auto-var-init=zero"),
        (flags.auto_init == AutoInit::Pattern, "-ftrivial-auto-var-init=pattern"),
    ];
    let switches = switches.into_iter().filter_map(|(is_on, switch)| is_on.then_some(switch));
    let standard = if is_cxx { Standard::CXX } else { flags.standard };
    let year = match standard.edition {
        Edition::C89 => "89",
        Edition::C99 => "99",
        Edition::C11 => "11",
        Edition::C17 => "17",
        Edition::C23 => "2x",
        Edition::Cxx20 => "++20",
    };
    let dialect = if standard.gnu { "gnu" } else { "c" };
    let macros = flags.macros.iter().map(|(name, body)| match body {
        Some(body) => format!("-D{name}={body}"),
        None => format!("-U{name}"),
    });
    let level = flags.borrowed_level.clone().filter(|_| flags.level == Level::O2);
    [level.unwrap_or(flags.level.to_string()), format!("-std={dialect}{year}")]
        .into_iter()
        .chain(switches.map(String::from))
        .chain(macros)
        .chain(flags.include_paths.iter().map(|path| format!("-I{}", path.display())))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_peer_gets_the_flags_that_it_knows() {
        let words =
            super::of(&"-fwrapv -DN=4 -O2 --disable-pass gvn".parse().unwrap(), true, false);
        assert_eq!(words[0], "-O2");
        assert!(["-fwrapv", "-DN=4"].iter().all(|it| words.contains(&it.to_string())));
        assert!(!words.concat().contains("gvn"));
    }
}
