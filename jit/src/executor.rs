//! Which executor runs a job.

use base::{ExecutorKind, Limits};
use std::sync::{Once, OnceLock};

struct Preference {
    kind: Option<ExecutorKind>,
    on_fallback: fn(),
}

static PREFERENCE: OnceLock<Preference> = OnceLock::new();

/// Sets the executor for every job that names none. Without one, `on_fallback` is called the first
/// time that the emulator has to stand in for want of a sandbox. Only the first call counts.
pub fn prefer(kind: Option<ExecutorKind>, on_fallback: fn()) {
    PREFERENCE.get_or_init(|| Preference { kind, on_fallback });
}

/// Whether this machine can run a job on the processor.
pub fn can_run_natively(limits: &Limits) -> bool {
    #[cfg(has_native)]
    let has_sandbox = native::has_sandbox();
    #[cfg(not(has_native))]
    let has_sandbox = false;
    cfg!(has_native) && (has_sandbox || !limits.sandbox)
}

/// The job's own choice, or else this process's, or else the processor if it can be used.
pub fn chosen_for(limits: &Limits) -> ExecutorKind {
    static NOTICE: Once = Once::new();
    let preference = PREFERENCE.get();
    if let Some(kind) = limits.executor.or(preference.and_then(|it| it.kind)) {
        return kind;
    }
    if can_run_natively(limits) {
        return ExecutorKind::Native;
    }
    if let Some(preference) = preference.filter(|_| cfg!(has_native)) {
        NOTICE.call_once(preference.on_fallback);
    }
    ExecutorKind::Emulated
}
