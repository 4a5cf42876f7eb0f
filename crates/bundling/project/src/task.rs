//! Runs cargo and rustc so that neither outlives the bundler, nor keeps it waiting in silence.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// How often a wait is reported while its last step changes, and while it does not.
const REPORT_INTERVAL: Duration = Duration::from_secs(2);
const REMINDER_INTERVAL: Duration = Duration::from_secs(10);

static LISTENER: OnceLock<fn(&Progress)> = OnceLock::new();

/// News of something that the bundler has been waiting for.
pub struct Progress<'a> {
    /// What that is, such as "cargo check" or "the procedural macro `fastout`".
    pub subject: &'a str,
    /// The last step that it announced, such as "Compiling syn v2.0.0".
    pub step: Option<&'a str>,
    /// How long it has taken so far.
    pub elapsed: Duration,
}

/// Has `listener` called, from another thread, every few seconds of any long wait in this process.
/// Only the first call counts.
pub fn on_progress(listener: fn(&Progress)) {
    LISTENER.get_or_init(|| listener);
}

/// A wait, which is reported until this is dropped.
pub struct Waiting {
    step: Arc<Mutex<Option<String>>>,
    _ends: Sender<()>,
}

impl Waiting {
    /// Starts the clock.
    pub fn on(subject: String) -> Self {
        let (ends, ended) = mpsc::channel();
        let waiting = Self {
            step: Arc::default(),
            _ends: ends,
        };
        let Some(listener) = LISTENER.get() else {
            return waiting;
        };
        let (latest, start) = (waiting.step.clone(), Instant::now());
        std::thread::spawn(move || {
            let mut reported: Option<(Instant, Option<String>)> = None;
            while ended.recv_timeout(REPORT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let step = latest.lock().ok().and_then(|it| it.clone());
                let is_news = reported
                    .as_ref()
                    .is_none_or(|(time, old)| *old != step || time.elapsed() >= REMINDER_INTERVAL);
                if is_news {
                    listener(&Progress {
                        subject: &subject,
                        step: step.as_deref(),
                        elapsed: start.elapsed(),
                    });
                    reported = Some((Instant::now(), step));
                }
            }
        });
        waiting
    }

    /// Takes note of a line of cargo's, if it announces a step.
    fn hear(&self, line: &str) {
        const STEPS: [&str; 5] = [
            "Blocking ",
            "Checking ",
            "Compiling ",
            "Download",
            "Updating ",
        ];
        let line = line.trim();
        if STEPS.iter().any(|it| line.starts_with(it)) {
            if let Ok(mut step) = self.step.lock() {
                *step = Some(line.to_owned());
            }
        }
    }
}

/// A running program. It ends when this is dropped. On Unix so does all that it has started, even
/// if this process is killed.
pub struct Task {
    /// The program itself.
    pub child: Child,
    subject: String,
    /// A shell that kills the program if its input closes before a line has come.
    watchdog: Option<Child>,
}

impl Task {
    /// Starts `command`, with the standard streams that it has been given.
    pub fn start(command: &mut Command) -> Result<Self> {
        let program = command.get_program().to_owned();
        let mut subject = Path::new(&program)
            .file_stem()
            .unwrap_or(&program)
            .display()
            .to_string();
        let subcommand = command.get_args().next().and_then(|it| it.to_str());
        if subject == "cargo" {
            subject = format!("cargo {}", subcommand.unwrap_or_default());
        }
        // Fetching may ask for a password, which only the terminal's own process group can do.
        let has_own_group = subject != "cargo metadata";
        if has_own_group {
            lead_new_group(command);
        }
        let child = command.spawn();
        let child = child.with_context(|| format!("cannot start {}", program.display()))?;
        Ok(Self {
            watchdog: watchdog_of(child.id(), has_own_group),
            child,
            subject,
        })
    }

    /// Waits for the program to end.
    pub fn wait(&mut self) -> Result<ExitStatus> {
        let _waiting = Waiting::on(self.subject.clone());
        self.reap()
    }

    /// Runs `command` to its end, with no input, and collects what it prints.
    pub fn output_of(command: &mut Command) -> Result<Output> {
        Self::output_on(command, Stdio::null())
    }

    /// As [`Self::output_of`], with this input.
    pub fn output_on(command: &mut Command, input: impl Into<Stdio>) -> Result<Output> {
        command
            .stdin(input)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut task = Self::start(command)?;
        let waiting = Waiting::on(task.subject.clone());
        let pipes = task.child.stdout.take().zip(task.child.stderr.take());
        let (mut results, messages) = pipes.context("no pipe")?;
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for line in BufReader::new(messages).split(b'\n').map_while(Result::ok) {
                    waiting.hear(&String::from_utf8_lossy(&line));
                    stderr.extend(line);
                    stderr.push(b'\n');
                }
            });
            results.read_to_end(&mut stdout)
        })?;
        Ok(Output {
            status: task.reap()?,
            stdout,
            stderr,
        })
    }

    fn reap(&mut self) -> Result<ExitStatus> {
        let status = self.child.wait()?;
        if let Some(mut input) = self.watchdog.as_mut().and_then(|it| it.stdin.take()) {
            let _ = input.write_all(b"\n");
        }
        Ok(status)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        // Waiting closes the watchdog's input. The rest fails only if the program has ended.
        let _ = self.watchdog.as_mut().map(Child::wait);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Ends the process `id`, or its whole group. A signal handler would not survive `SIGKILL`, and is
/// not a library's to install.
fn watchdog_of(id: u32, has_own_group: bool) -> Option<Child> {
    // Children go first, so that their parent reaps them: a container's init may never do that.
    const SCRIPT: &str =
        r#"read line || { pkill -KILL -P "$1" && sleep 0.1; kill -s KILL -- "$2$1"; }"#;
    if !cfg!(unix) {
        return None;
    }
    let sign = if has_own_group { "-" } else { "" };
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "watchdog", &id.to_string(), sign]);
    // Ctrl-C must not reach it.
    lead_new_group(&mut shell);
    shell
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    shell.spawn().ok()
}

#[cfg(unix)]
fn lead_new_group(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(not(unix))]
fn lead_new_group(_: &mut Command) {}
