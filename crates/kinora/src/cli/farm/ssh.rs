//! `kinora farm ssh`: GNU parallel hands out the chunks, and rsync carries the files.
//!
//! Every command runs in the yard and names only files of ours, so no path of the user's meets a remote shell.

use super::arguments::Ssh;
use super::shell::{ask, cannot_start, quote, spell};
use super::{CANCEL, Draft, deliver, slurm};
use crate::cli::console::{Console, print};
use kinora_base::Content;
use kinora_film::farm::{Plan, Yard};
use kinora_film::{Error, Event, Result, refuse};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, SystemTime};

const LOGIN_SCRIPT: &str = "login.sh";
const LOGIN: &str = "sh login.sh";
/// Never asks for a password, and gives up on a silent host within a minute.
const LOGIN_OPTIONS: &str = "-o BatchMode=yes -o ConnectTimeout=15 -o ServerAliveInterval=15 -o ServerAliveCountMax=3";
const WORKER_SCRIPT: &str = "worker.sh";
const CHUNK_LIST: &str = "chunks.txt";
const JOB_LOG: &str = "logs/chunks.tsv";
/// Several, so that fast hosts take more than slow ones.
const CHUNKS_A_HOST: usize = 4;
/// Of one core. A dead host loses the chunk that it had.
const LONGEST_CHUNK: f64 = 1200.0;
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
        ask(Command::new(tool).arg("--version"))?;
    }
    let hosts = Vec::from_iter(arguments.hosts.iter().map(String::as_str).collect::<BTreeSet<_>>());
    let mut draft = Draft::new(&arguments.submission, console)?;
    if !is_dry {
        slurm::Queue::forget(&draft.yard)?;
    }
    let by_time = |seconds: f64| ((seconds / LONGEST_CHUNK) as usize).max(hosts.len() * CHUNKS_A_HOST);
    let plan = draft.plan(|wish, seconds| wish.unwrap_or(by_time(seconds)))?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let remote = format!("{}/{}", arguments.remote_folder, (now, std::process::id()).digest());
    let fleet = Fleet { arguments, yard: &draft.yard, plan: &plan, remote };
    let scripts = fleet.scripts()?;
    if is_dry {
        let mut text = String::new();
        scripts.iter().for_each(|(name, script)| text += &format!("# {name}\n{script}\n"));
        text += &format!("# In {}\n", quote(&draft.yard.folder));
        let commands = hosts.iter().map(|host| fleet.rsync(host, arguments.submission.program.is_none()));
        commands.chain([fleet.parallel(&hosts)]).for_each(|command| text += &(spell(&command) + "\n"));
        return print(&text);
    }
    draft.lay_out(&plan)?;
    if !plan.chunks.is_empty() {
        scripts.iter().try_for_each(|(name, script)| draft.yard.write(name, script))?;
        fleet.render(&hosts, &draft)?;
    }
    deliver(&draft.job, &draft.engine, &plan, &draft.yard, &draft.setup.cancel, console)
}

struct Fleet<'a> {
    arguments: &'a Ssh,
    yard: &'a Yard,
    plan: &'a Plan,
    /// The yard on each host.
    remote: String,
}

impl Fleet<'_> {
    fn scripts(&self) -> Result<[(&'static str, String); 2]> {
        let Some(words) = shlex::split(&self.arguments.ssh).filter(|words| !words.is_empty()) else {
            refuse!("--ssh needs a command, with its quotes closed");
        };
        let (ssh, folder) = (words.iter().map(quote).collect::<Vec<_>>().join(" "), &self.plan.order.working_folder);
        let login = format!(
            "#!/bin/sh\nlogin() {{ cd {} && exec {ssh} {LOGIN_OPTIONS} \"$@\"; }}\n{RETRY_LOGIN}",
            quote(folder)
        );
        let choice = match &self.arguments.submission.program {
            Some(program) => format!("program={}", quote(program)),
            None => {
                format!("program=\"$yard/{}\"\n\"$program\" --version >/dev/null 2>&1 || program=kinora", Yard::PROGRAM)
            }
        };
        let worker =
            format!("#!/bin/sh\nyard=$(dirname \"$0\")\n{choice}\nexec \"$program\" farm work \"$yard\" \"$@\"\n");
        Ok([(LOGIN_SCRIPT, login), (WORKER_SCRIPT, worker)])
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.yard.folder);
        command
    }

    fn on(&self, host: &str, line: &str) -> Command {
        let mut command = self.command("sh");
        command.args([LOGIN_SCRIPT, host, line]);
        command
    }

    fn rsync(&self, host: &str, with_program: bool) -> Command {
        let mut command = self.command("rsync");
        command.args(["-rt", "-e", LOGIN, Yard::PLAN, Yard::PACK, WORKER_SCRIPT]);
        command.args(with_program.then_some(Yard::PROGRAM)).arg(format!("{host}:{}/", self.remote));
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
        command.args(["--workdir", &self.remote, "--return", &format!("{}/{{}}", Yard::PARTS)]);
        command.args(["--arg-file", CHUNK_LIST, "sh", WORKER_SCRIPT, "{}"]);
        command
    }

    fn render(&self, hosts: &[&str], draft: &Draft) -> Result<()> {
        let platform = ask(Command::new("uname").arg("-sm"))?;
        let (mut reached, mut ready) = (Vec::new(), Vec::new());
        for (host, (is_reached, result)) in on_each(hosts, |host| self.equip(host, platform.trim())) {
            reached.extend(is_reached.then_some(host));
            match result {
                Ok(()) => ready.push(host),
                Err(error) => draft.console.warn(format!("{host} is left out\n{error}")),
            }
        }
        let result = if ready.is_empty() { Ok(()) } else { self.hand_out(&ready, draft) };
        for (host, removed) in on_each(&reached, |host| ask(&mut self.on(host, &format!("rm -rf {}", self.remote)))) {
            if let Err(error) = removed {
                draft.console.warn(format!("{host} was lost, and {} is left on it\n{error}", self.remote));
            }
        }
        if ready.is_empty() {
            refuse!("none of the hosts can work on this job");
        }
        result
    }

    /// Ships the job and asks the host's kinora whether it may work on it. Also says whether the host answered.
    fn equip(&self, host: &str, platform: &str) -> (bool, Result<()>) {
        let answer = ask(&mut self.on(host, &format!("umask 077 && mkdir -p {} && uname -sm", self.remote)));
        let is_reached = answer.is_ok();
        let shipped = answer.and_then(|answer| {
            let is_alike = answer.lines().last() == Some(platform);
            ask(&mut self.rsync(host, is_alike && self.arguments.submission.program.is_none()))?;
            ask(&mut self.on(host, &format!("sh {}/{WORKER_SCRIPT}", self.remote))).map(drop)
        });
        (is_reached, shipped)
    }

    /// A host can die between a chunk's end and its return, so this goes by what has arrived, for as long as any does.
    fn hand_out(&self, hosts: &[&str], draft: &Draft) -> Result<()> {
        let Draft { yard, console, job, .. } = draft;
        let awaited = || self.plan.awaited(yard, &job.output);
        let (mut shown, mut before) = (awaited().iter().sum::<usize>(), usize::MAX);
        console.begin_progress(shown);
        loop {
            let chunks = awaited();
            let left = chunks.iter().sum();
            if left == 0 || left == std::mem::replace(&mut before, left) {
                console.end_progress();
                return Ok(());
            }
            let list = chunks.iter().enumerate().filter(|(_, left)| **left > 0).map(|(chunk, _)| format!("{chunk}\n"));
            yard.write(CHUNK_LIST, &list.collect::<String>())?;
            let (mut parallel, mut logged) = (self.start(hosts)?, 0);
            while parallel.try_wait().is_ok_and(|status| status.is_none()) {
                if draft.setup.cancel.is_set() || yard.path(CANCEL).exists() {
                    stop(&mut parallel);
                    return Err(Error::Cancelled);
                }
                thread::sleep(Duration::from_millis(50));
                // The log grows when a chunk is back.
                let length = fs::metadata(yard.path(JOB_LOG)).map_or(0, |log| log.len());
                if std::mem::replace(&mut logged, length) != length {
                    let left = awaited().iter().sum();
                    for _ in left..std::mem::replace(&mut shown, left) {
                        console.observe(Event::Traced(1.0));
                        console.observe(Event::Finished { number: 0, reused: false });
                    }
                }
            }
        }
    }

    fn start(&self, hosts: &[&str]) -> Result<Child> {
        let path = self.yard.path(Yard::LOGS).join("workers.log");
        let log = || File::options().append(true).create(true).open(&path).map_err(Error::writing(&path));
        let mut command = self.parallel(hosts);
        command.stdin(Stdio::null()).stdout(log()?).stderr(log()?);
        command.spawn().map_err(|cause| cannot_start(&command, &cause))
    }
}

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

/// On SIGTERM, GNU parallel ends its logins, and their workers with them.
fn stop(parallel: &mut Child) {
    #[cfg(unix)]
    let _ = nix::sys::signal::kill(nix::unistd::Pid::from_raw(parallel.id() as i32), nix::sys::signal::SIGTERM);
    #[cfg(not(unix))]
    let _ = parallel.kill();
    let _ = parallel.wait();
}
