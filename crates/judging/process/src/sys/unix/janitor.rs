//! Ends the programs of a judge that had no chance to, as after SIGKILL.
//!
//! The janitor is a shell that reads a pipe from the judge. Each program reports its process group
//! there before it starts, and the judge reports its end. When the pipe closes, the judge is gone,
//! and the janitor kills the groups that are left and removes the scratch folders.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::LazyLock;

use crate::scratch::{self, RUN_ID};

/// Descendants inherit this variable, which gives away those that leave the process group.
const MARK_VARIABLE: &str = "XTASK_PROCESS_TREE";

/// A line `TICKET GROUP` adds a group, and a line `TICKET` takes it back.
const SCRIPT: &str = r#"
live=
while read -r ticket group; do
    others=
    for entry in $live; do
        [ "${entry%:*}" = "$ticket" ] || others="$others $entry"
    done
    live="$others${group:+ $ticket:$group}"
done
[ -n "$live" ] || exit 0
for entry in $live; do
    kill -s KILL -- "-${entry#*:}"
done
for round in 1 2 3; do
    for file in $(grep -lsz "^$MARK" /proc/[0-9]*/environ); do
        process=${file%/environ}
        kill -s KILL "${process#/proc/}"
    done
done
rm -rf -- "${FOLDERS:?}"*
"#;

/// The reading end is kept too, so that a write never raises SIGPIPE.
static PIPE: LazyLock<Option<(PipeReader, PipeWriter)>> = LazyLock::new(|| {
    let failed = |error: &io::Error| log::warn!("cannot start /bin/sh to clean up: {error}");
    start().inspect_err(failed).ok()
});

fn start() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&writer, true)?;
    Command::new("/bin/sh")
        .args(["-c", SCRIPT])
        .env("MARK", format!("{MARK_VARIABLE}={}-", *RUN_ID))
        .env("FOLDERS", scratch::parent().join(scratch::own_prefix()))
        .current_dir("/")
        // A signal to the judge's whole group must not reach it.
        .process_group(0)
        .stdin(reader.try_clone()?)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    Ok((reader, writer))
}

/// One program's place in the janitor's list, which it leaves when this is dropped.
pub(super) struct Ticket(u64);

impl Ticket {
    /// Has `command` report itself between `fork` and `exec`, while it still holds the pipe open.
    pub fn for_command(command: &mut Command) -> Self {
        static TICKETS: AtomicU64 = AtomicU64::new(0);
        LazyLock::force(&PIPE);
        let number = TICKETS.fetch_add(1, Ordering::Relaxed);
        command.env(MARK_VARIABLE, format!("{}-{number}", *RUN_ID));
        let report = move || {
            tell(format_args!("{number} {}", std::process::id()));
            Ok(())
        };
        // SAFETY: `tell` formats on the stack and makes one system call. `PIPE` is set already.
        unsafe { command.pre_exec(report) };
        Self(number)
    }

    /// The entry that the environment of each of its processes has.
    pub fn mark(&self) -> String {
        format!("{MARK_VARIABLE}={}-{}", *RUN_ID, self.0)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        tell(format_args!("{}", self.0));
    }
}

/// One write, so that the lines of several threads do not mix.
fn tell(line: std::fmt::Arguments) {
    let mut buffer = io::Cursor::new([0; 48]);
    if let (Some((_, pipe)), Ok(())) = (&*PIPE, writeln!(buffer, "{line}")) {
        let _ = rustix::io::write(pipe, &buffer.get_ref()[..buffer.position() as usize]);
    }
}
