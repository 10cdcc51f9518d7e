//! A private Slurm and private SSH servers on the loopback address. Each stops when it is dropped.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};
use tempfile::TempDir;
use xtask::{Result, output, run};

pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) -> Result<()> {
    let began = Instant::now();
    while !is_so() {
        if began.elapsed() > Duration::from_secs(30) {
            return Err(format!("waited in vain until {what}").into());
        }
        sleep(Duration::from_millis(100));
    }
    Ok(())
}

pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command, log: &Path) -> Result<Self> {
        let log = File::create(log)?;
        let child = command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn();
        Ok(Self(child.map_err(|error| format!("{}: {error}", command.get_program().display()))?))
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.has_ended() {
            let _ = run(Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]));
            let _ = wait_until("it ends", || self.has_ended());
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn free_ports<const N: usize>() -> Result<[u16; N]> {
    let (mut ports, mut held) = ([0; N], Vec::new());
    for port in &mut ports {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        *port = listener.local_addr()?.port();
        held.push(listener);
    }
    Ok(ports)
}

/// One node of two cores, in a hidden partition named `render`.
pub struct Slurm {
    /// MUNGE comes last, since the others need it to stop.
    daemons: Vec<Process>,
    folder: TempDir,
}

impl Slurm {
    pub fn start(array_size: usize) -> Result<Self> {
        let mut slurm = Self { daemons: Vec::new(), folder: tempfile::tempdir()? };
        let folder = slurm.folder.path().to_owned();
        let (at, user) = (folder.display(), output(Command::new("id").arg("-un"))?);
        let name = output(Command::new("uname").arg("-n"))?;
        let (user, name, host) = (user.trim(), name.trim(), name.trim().split('.').next().unwrap_or_default());
        // Slurm listens either everywhere or on the address of the machine's name.
        let address = (name, 0).to_socket_addrs()?.map(|address| address.ip()).find(|address| address.is_ipv4());
        let Some(address) = address.filter(|address| address.is_loopback()) else {
            return Err(format!("a private Slurm needs the name {name} to lead to 127.0.0.1, in /etc/hosts").into());
        };
        let [controller_port, node_port] = free_ports()?;
        let config = format!(
            "ClusterName=test\nSlurmctldHost={host}({address})\nSlurmctldPort={controller_port}\nSlurmdPort={node_port}\n\
             CommunicationParameters=NoCtldInAddrAny,NoInAddrAny\nSlurmUser={user}\nSlurmdUser={user}\n\
             AuthInfo=socket={at}/munge.sock\nStateSaveLocation={at}/state\nSlurmdSpoolDir={at}/spool\n\
             SlurmctldPidFile={at}/slurmctld.pid\nSlurmdPidFile={at}/slurmd.pid\nProctrackType=proctrack/linuxproc\n\
             SelectType=select/cons_tres\nSelectTypeParameters=CR_CPU\nSlurmdParameters=config_overrides\n\
             SchedulerParameters=batch_sched_delay=0,sched_min_interval=0\nMailProg=/bin/true\nReturnToService=2\n\
             MaxArraySize={array_size}\nKillWait=2\nNodeName={host} NodeAddr={address} CPUs=2 RealMemory=4000\n\
             PartitionName=render Nodes={host} Default=YES Hidden=YES MaxTime=60\n"
        );
        fs::write(slurm.config(), config)?;
        ["state", "spool"].iter().try_for_each(|name| fs::create_dir(folder.join(name)))?;
        run(Command::new("chmod").arg("755").arg(&folder))?;
        run(Command::new("/usr/sbin/mungekey").arg("-ck").arg(folder.join("munge.key")))?;
        let files = [("key-file", "key"), ("socket", "sock"), ("pid-file", "pid"), ("seed-file", "seed")];
        let files = files.map(|(option, extension)| format!("--{option}={at}/munge.{extension}"));
        slurm
            .daemons
            .push(Process::start(Command::new("/usr/sbin/munged").arg("-F").args(files), &folder.join("log"))?);
        wait_until("MUNGE is up", || folder.join("munge.sock").exists()).map_err(|error| slurm.explain(&*error))?;
        for name in ["slurmctld", "slurmd"] {
            let mut command = slurm.command(&format!("/usr/sbin/{name}"));
            slurm.daemons.insert(0, Process::start(command.arg("-D"), &folder.join(format!("{name}.log")))?);
        }
        let is_idle = || output(slurm.command("sinfo").args(["-ah", "-o", "%t"])).is_ok_and(|state| state == "idle\n");
        wait_until("Slurm's node is idle", is_idle).map_err(|error| slurm.explain(&*error))?;
        Ok(slurm)
    }

    pub fn config(&self) -> PathBuf {
        self.folder.path().join("slurm.conf")
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("SLURM_CONF", self.config());
        command
    }

    pub fn wait_until_empty(&self) -> Result<()> {
        wait_until("the queue is empty", || output(self.command("squeue").arg("-ah")).is_ok_and(|jobs| jobs.is_empty()))
    }

    fn explain(&self, error: &dyn std::error::Error) -> String {
        let log = |name| fs::read_to_string(self.folder.path().join(name)).unwrap_or_default();
        format!("{error}\n{}", ["log", "slurmctld.log", "slurmd.log"].map(log).concat())
    }
}

impl Drop for Slurm {
    fn drop(&mut self) {
        if self.daemons.len() == 3 && run(self.command("scancel").arg("--partition=render")).is_ok() {
            let _ = self.wait_until_empty();
        }
    }
}

/// `one` and `two` have a server each, and `two` has the oldest SIMD. A server drops logins that overlap, as those to
/// `one` and `alias` do. Nothing answers at `dead`.
pub struct Hosts {
    _servers: Vec<Process>,
    pub folder: TempDir,
}

impl Hosts {
    pub fn start() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let (path, at) = (|name: &str| folder.path().join(name), folder.path().display());
        // Only a server run by root needs this, and only root may make it.
        let _ = fs::create_dir_all("/run/sshd");
        for key in ["host", "user"] {
            run(Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(path(key)))?;
        }
        fs::write(path("known_hosts"), format!("farm {}", fs::read_to_string(path("host.pub"))?))?;
        let ([one, two, dead], mut servers) = (free_ports()?, Vec::new());
        for (port, simd) in [(one, "best"), (two, "baseline")] {
            let config = format!(
                "ListenAddress 127.0.0.1:{port}\nHostKey {at}/host\nAuthorizedKeysFile {at}/user.pub\nStrictModes no\n\
                 PidFile {at}/{port}.pid\nAuthenticationMethods publickey\nMaxStartups 1\n\
                 SetEnv HOME={at} KINORA_SIMD={simd} SERVER_PID_FILE={at}/{port}.pid\n"
            );
            let (file, log) = (path(&format!("{port}.config")), path(&format!("{port}.log")));
            fs::write(&file, config)?;
            servers.push(Process::start(Command::new("/usr/sbin/sshd").arg("-Def").arg(file), &log)?);
            wait_until("sshd is up", || TcpStream::connect(("127.0.0.1", port)).is_ok())
                .map_err(|error| format!("{error}\n{}", fs::read_to_string(log).unwrap_or_default()))?;
        }
        let config = format!(
            "Host one\nPort {one}\nHost two\nPort {two}\nHost alias\nPort {one}\nHost dead\nPort {dead}\nHost *\nHostName 127.0.0.1\n\
             HostKeyAlias farm\nIdentityFile {at}/user\nIdentitiesOnly yes\nUserKnownHostsFile {at}/known_hosts\n\
             KexAlgorithms curve25519-sha256\n"
        );
        fs::write(path("ssh config"), config)?;
        Ok(Self { _servers: servers, folder })
    }

    pub fn remote_folder(&self) -> PathBuf {
        self.folder.path().join("remote")
    }

    /// What `kinora farm ssh` needs to reach them.
    pub fn options(&self) -> [String; 2] {
        let login = format!("--ssh=ssh -F '{}/ssh config'", self.folder.path().display());
        [login, format!("--remote-folder={}", self.remote_folder().display())]
    }
}
