//! Ctrl-C and its kin.

use kinora_base::Cancel;
use std::time::Duration;

/// Is set by Ctrl-C. If the work has not stopped soon after, the process ends anyway: files are never half written.
pub fn cancel_on_interrupt(exit_status: i32) -> Cancel {
    let cancel = Cancel::default();
    let flag = cancel.clone();
    // Without a handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        flag.set();
        std::thread::sleep(Duration::from_millis(700));
        std::process::exit(exit_status);
    });
    cancel
}

/// A write past `ulimit -f` then fails as on a full disk, and does not kill us. Call it before any thread starts.
pub fn make_full_disks_errors() {
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
}
