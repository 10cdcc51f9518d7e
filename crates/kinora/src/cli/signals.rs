//! Ctrl-C and its kin.

use kinora_base::Cancel;
use signal_hook::consts::signal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

/// Is set by Ctrl-C or `kill`. If the work has not stopped soon after, the process ends anyway: no picture is ever
/// half written. A hang-up is left alone, so that `nohup` works.
pub fn cancel_on_interrupt(exit_status: i32) -> Cancel {
    let (cancel, is_signalled) = (Cancel::default(), Arc::new(AtomicBool::new(false)));
    let (to_set, to_watch) = (cancel.clone(), is_signalled.clone());
    let watcher = thread::Builder::new().spawn(move || {
        while !to_watch.load(Ordering::Relaxed) {
            thread::sleep(Duration::from_millis(50));
        }
        to_set.set();
        thread::sleep(Duration::from_millis(700));
        std::process::exit(exit_status);
    });
    // A signal that has no handler still ends the process.
    for signal in [signal::SIGINT, signal::SIGTERM].into_iter().filter(|_| watcher.is_ok()) {
        let _ = signal_hook::flag::register(signal, is_signalled.clone());
    }
    // A write past `ulimit -f` then fails as on a full disk.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal::SIGXFSZ, Arc::default());
    cancel
}
