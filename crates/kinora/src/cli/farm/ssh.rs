//! `kinora farm ssh`: GNU parallel hands out the chunks, and rsync carries the files.
//!
//! Every command runs in the job folder and names only files of ours, so no path of the user's meets a remote shell.

use super::arguments::Ssh;
use super::shell::{cannot_start, command_line, output_of, quote};
use super::{CANCEL, Submitter, deliver, slurm};
use crate::cli::console::{Console, print};
use kinora_base::Content;
use kinora_film::farm::{JobFolder, Plan};
use kinora_film::{Error, Event, Result, refuse};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, SystemTime};

const LOGIN_SCRIPT: &str = "login.sh";
const LOGIN: &str = "sh login.sh";
/// With these options ssh never asks for a password, and gives up on a silent host within a minute.
const LOGIN_OPTIONS: &str = "-o BatchMode=yes -o ConnectTimeout=15 -o ServerAliveInterval=15 -o ServerAliveCountMax=3";
const WORKER_SCRIPT: &str = "worker.sh";
const CHUNK_LIST: &str = "chunks.txt";
const JOB_LOG: &str = "logs/chunks.tsv";
/// There are several chunks for each host, so that fast hosts take more than slow ones.
const CHUNKS_A_HOST: usize = 4;
/// The most work in one chunk, in seconds of one core. It is bounded since a dead host loses the chunk that it had.
const MAX_CHUNK_SECONDS: f64 = 1200.0;
/// By default, sshd starts to drop connections when ten are logging in (`MaxStartups`). A jump host sees all of ours.
const HOSTS_AT_ONCE: usize = 8;
/// The seconds between the starts of two chunks, for the same reason.
const LOGIN_DELAY: &str = "0.1";
/// Runs `login`, and tries again after a growing pause if the server dropped it before it had begun. A host that is
/// down or refuses the key fails at once. ssh reads no input before it has logged in, so none is lost.
const RETRY_LOGIN: &str = r#"said=$(mktemp) || exit 255
trap 'rm -f "$said"' EXIT
trap 'exit 143' TERM
for try in 1 2 3 4 5 6 7 8; do
  [ $try = 1 ] || sleep $((1 + $$ % try))
  (login "$@") 2>"$said"
  status=$?
  [ $status = 255 ] && grep -Eq 'exchange_identification|^Connection (closed|reset) by ' "$said" &&
    ! grep -Eq 'open failed|refused|denied|timed out|resolve|unreachable|No route|verification' "$said" || break
done
cat "$said" >&2
exit $status
"#;

pub fn run(arguments: &Ssh, console: &Arc<Console>) -> Result<()> {
    let is_dry = arguments.submission.dry_run;
    for tool in ["parallel", "rsync"].into_iter().filter(|_| !is_dry) {
        output_of(Command::new(tool).arg("--version"))?;
    }
    let hosts = Vec::from_iter(arguments.hosts.iter().map(String::as_str).collect::<BTreeSet<_>>());
    let mut submitter = Submitter::new(&arguments.submission, console)?;
    if !is_dry {
        slurm::Queue::forget(&submitter.job_folder)?;
    }
    let by_time = |seconds: f64| ((seconds / MAX_CHUNK_SECONDS) as usize).max(hosts.len() * CHUNKS_A_HOST);
    let plan = submitter.plan(|chosen, seconds| chosen.unwrap_or(by_time(seconds)))?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let remote = format!("{}/{}", arguments.remote_folder, (now, std::process::id()).digest());
    let dispatcher = Dispatcher { arguments, job_folder: &submitter.job_folder, plan: &plan, remote };
    let scripts = dispatcher.scripts()?;
    if is_dry {
        let mut text = String::new();
        scripts.iter().for_each(|(name, script)| text += &format!("# {name}\n{script}\n"));
        text += &format!("# In {}\n", quote(&submitter.job_folder.root));
        let commands = hosts.iter().map(|host| dispatcher.rsync(host, arguments.submission.program.is_none()));
        commands.chain([dispatcher.parallel(&hosts)]).for_each(|command| text += &(command_line(&command) + "\n"));
        return print(&text);
    }
    submitter.write_job_folder(&plan)?;
    if !plan.chunks.is_empty() {
        scripts.iter().try_for_each(|(name, script)| submitter.job_folder.write(name, script))?;
        dispatcher.render(&hosts, &submitter)?;
    }
    deliver(&submitter.job, &mut submitter.engine, &plan, &submitter.job_folder, &submitter.setup.cancel, console)
}

/// Sends a job to the hosts, has them render its chunks, and removes it from them again.
struct Dispatcher<'a> {
    arguments: &'a Ssh,
    job_folder: &'a JobFolder,
    plan: &'a Plan,
    /// The path of the job folder on each host.
    remote: String,
}

impl Dispatcher<'_> {
    fn scripts(&self) -> Result<[(&'static str, String); 2]> {
        let Some(words) = shlex::split(&self.arguments.ssh).filter(|words| !words.is_empty()) else {
            refuse!("--ssh needs a command, with its quotes closed");
        };
        let (ssh, folder) =
            (words.iter().map(quote).collect::<Vec<_>>().join(" "), &self.plan.invocation.working_folder);
        let login = format!(
            "#!/bin/sh\nlogin() {{ cd {} && exec {ssh} {LOGIN_OPTIONS} \"$@\"; }}\n{RETRY_LOGIN}",
            quote(folder)
        );
        let choice = match &self.arguments.submission.program {
            Some(program) => format!("program={}", quote(program)),
            None => {
                format!(
                    "program=\"$job_folder/{}\"\n\"$program\" --version >/dev/null 2>&1 || program=kinora",
                    JobFolder::PROGRAM
                )
            }
        };
        let worker = format!(
            "#!/bin/sh\njob_folder=$(dirname \"$0\")\n{choice}\nexec \"$program\" farm work \"$job_folder\" \"$@\"\n"
        );
        Ok([(LOGIN_SCRIPT, login), (WORKER_SCRIPT, worker)])
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.job_folder.root);
        command
    }

    fn remote_command(&self, host: &str, line: &str) -> Command {
        let mut command = self.command("sh");
        command.args([LOGIN_SCRIPT, host, line]);
        command
    }

    fn rsync(&self, host: &str, with_program: bool) -> Command {
        let mut command = self.command("rsync");
        command.args(["-rt", "-e", LOGIN, JobFolder::PLAN, JobFolder::PACK, WORKER_SCRIPT]);
        command.args(with_program.then_some(JobFolder::PROGRAM)).arg(format!("{host}:{}/", self.remote));
        command
    }

    fn parallel(&self, hosts: &[&str]) -> Command {
        let mut command = self.command("parallel");
        command.env("PARALLEL_SHELL", "/bin/sh").args([
            "--plain",
            "--ssh",
            LOGIN,
            "--delay",
            LOGIN_DELAY,
            "--joblog",
            JOB_LOG,
        ]);
        // Each host gets one chunk at a time, which takes all its cores.
        command.args(hosts.iter().flat_map(|host| ["--sshlogin".into(), format!("1/{host}")]));
        // A chunk tries every host before it tries one again, and dead ones fail at once.
        command.arg("--retries").arg((2 * hosts.len() + 1).to_string());
        command.args(["--workdir", &self.remote, "--return", &format!("{}/{{}}", JobFolder::PARTS)]);
        command.args(["--arg-file", CHUNK_LIST, "sh", WORKER_SCRIPT, "{}"]);
        command
    }

    fn render(&self, hosts: &[&str], submitter: &Submitter) -> Result<()> {
        let platform = output_of(Command::new("uname").arg("-sm"))?;
        let (mut reached, mut ready) = (Vec::new(), Vec::new());
        for (host, (is_reached, result)) in on_each(hosts, |host| self.upload(host, platform.trim())) {
            reached.extend(is_reached.then_some(host));
            match result {
                Ok(()) => ready.push(host),
                Err(error) => submitter.console.warn(format!("{host} is left out\n{error}")),
            }
        }
        let result = if ready.is_empty() { Ok(()) } else { self.dispatch_chunks(&ready, submitter) };
        for (host, removed) in
            on_each(&reached, |host| output_of(&mut self.remote_command(host, &format!("rm -rf {}", self.remote))))
        {
            if let Err(error) = removed {
                submitter.console.warn(format!("{host} was lost, and {} is left on it\n{error}", self.remote));
            }
        }
        if ready.is_empty() {
            refuse!("none of the hosts can work on this job");
        }
        result
    }

    /// Copies the job to a host, and checks that its kinora may work on it. The flag says whether the host answered.
    fn upload(&self, host: &str, platform: &str) -> (bool, Result<()>) {
        let answer =
            output_of(&mut self.remote_command(host, &format!("umask 077 && mkdir -p {} && uname -sm", self.remote)));
        let is_reached = answer.is_ok();
        let shipped = answer.and_then(|answer| {
            let is_alike = answer.lines().last() == Some(platform);
            output_of(&mut self.rsync(host, is_alike && self.arguments.submission.program.is_none()))?;
            output_of(&mut self.remote_command(host, &format!("sh {}/{WORKER_SCRIPT}", self.remote))).map(drop)
        });
        (is_reached, shipped)
    }

    /// Runs GNU parallel on the pending chunks, again and again while that brings new frames. It goes by the files that
    /// have arrived, since a host can die between a chunk's end and its return.
    fn dispatch_chunks(&self, hosts: &[&str], submitter: &Submitter) -> Result<()> {
        let Submitter { job_folder, console, job, .. } = submitter;
        let pending = || self.plan.pending(job_folder, &job.output);
        let (mut shown, mut before) = (pending().iter().sum::<usize>(), usize::MAX);
        console.begin_progress(shown);
        loop {
            let chunks = pending();
            let left = chunks.iter().sum();
            if left == 0 || left == std::mem::replace(&mut before, left) {
                console.end_progress();
                return Ok(());
            }
            let list = chunks.iter().enumerate().filter(|(_, left)| **left > 0).map(|(chunk, _)| format!("{chunk}\n"));
            job_folder.write(CHUNK_LIST, &list.collect::<String>())?;
            let (mut parallel, mut logged) = (self.start(hosts)?, 0);
            while parallel.try_wait().is_ok_and(|status| status.is_none()) {
                if submitter.setup.cancel.is_set() || job_folder.path(CANCEL).exists() {
                    stop(&mut parallel);
                    return Err(Error::Cancelled);
                }
                thread::sleep(Duration::from_millis(50));
                // The log grows when a chunk is back.
                let length = fs::metadata(job_folder.path(JOB_LOG)).map_or(0, |log| log.len());
                if std::mem::replace(&mut logged, length) != length {
                    let left = pending().iter().sum();
                    for _ in left..std::mem::replace(&mut shown, left) {
                        console.observe(Event::Traced(1.0));
                        console.observe(Event::Finished { number: 0, reused: false });
                    }
                }
            }
        }
    }

    fn start(&self, hosts: &[&str]) -> Result<Child> {
        let path = self.job_folder.path(JobFolder::LOGS).join("workers.log");
        let log = || File::options().append(true).create(true).open(&path).map_err(Error::writing(&path));
        let mut command = self.parallel(hosts);
        command.stdin(Stdio::null()).stdout(log()?).stderr(log()?);
        command.spawn().map_err(|cause| cannot_start(&command, &cause))
    }
}

/// Runs `act` for every host, a few hosts at a time.
fn on_each<'a, T: Send>(hosts: &[&'a str], act: impl Fn(&str) -> T + Sync) -> Vec<(&'a str, T)> {
    let act = &act;
    let side_by_side = |hosts: &[&'a str]| {
        thread::scope(|scope| {
            let threads: Vec<_> = hosts.iter().map(|&host| scope.spawn(move || (host, act(host)))).collect();
            threads.into_iter().filter_map(|thread| thread.join().ok()).collect::<Vec<_>>()
        })
    };
    hosts.chunks(HOSTS_AT_ONCE).flat_map(side_by_side).collect()
}

/// Stops GNU parallel, which on SIGTERM ends its logins and their workers.
fn stop(parallel: &mut Child) {
    #[cfg(unix)]
    let _ = nix::sys::signal::kill(nix::unistd::Pid::from_raw(parallel.id() as i32), nix::sys::signal::SIGTERM);
    #[cfg(not(unix))]
    let _ = parallel.kill();
    let _ = parallel.wait();
}
