//! Tries each guard with a small program, on files, servers and processes that the test sets up:
//! with this kernel's Landlock and as with each older one, and as an ordinary user too.

use std::cell::Cell;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{symlink, MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, io};

use landlock::ABI;

use super::{ruleset, Means};
use crate::{Confinement, Input, Interest, Process, Program, Scratch, Stream, Usage};

thread_local! {
    /// Stands in for what the kernel offers.
    pub(super) static OLDER_MEANS: Cell<Option<&'static Means>> = const { Cell::new(None) };
}

const PYTHON: &str = "/usr/bin/python3";
/// Runs each line of its input, and prints those that fail with an error of the system.
const ATTEMPTS: &str = "
import ctypes, fcntl, os, resource, socket, sys
def call(*words):
    if ctypes.CDLL(None, use_errno=True).syscall(*words) < 0:
        raise OSError(ctypes.get_errno(), 'refused')
home = os.environ['USER_FILES']
for line in sys.stdin:
    try:
        exec(line)
    except OSError:
        print(line, end='')
";

/// Under `REQUIRE_TOOLS`, a test that cannot run fails.
fn can_run() -> bool {
    let can = Confinement::Required.check().is_ok() && Path::new(PYTHON).exists();
    let is_required = env::var_os("REQUIRE_TOOLS").is_some();
    assert!(can || !is_required, "this needs Landlock and {PYTHON}");
    can
}

/// The versions at which the filter changes.
fn with_each_version(test: impl Fn()) {
    if !can_run() {
        return;
    }
    for abi in [ABI::V1, ABI::V4, ABI::V6] {
        if abi <= ruleset::kernel_version() {
            println!("with Landlock {abi:?}");
            OLDER_MEANS.set(Some(Box::leak(Box::new(Means::for_version(abi)))));
            test();
        }
    }
}

fn finish(program: &Program, input: Input) -> (String, Usage) {
    let mut process = Process::spawn(program, input, 8 << 20).unwrap();
    let mut printed = [Vec::new(), Vec::new()];
    let mut read = |process: &mut Process| {
        for stream in [Stream::Output, Stream::Error] {
            printed[stream as usize].extend(process.read(stream).unwrap());
        }
    };
    while !process.has_exited().unwrap() {
        let interest = Interest {
            input: false,
            output: true,
        };
        crate::wait([(&mut process, interest)], Duration::from_millis(10)).unwrap();
        read(&mut process);
        process.usage(u64::MAX);
    }
    let (_, usage) = process.end().unwrap();
    read(&mut process);
    let [output, errors] = printed.map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(errors, "");
    (output, usage)
}

fn python(code: &str) -> Program {
    let python = Program::new(PYTHON).args(["-I", "-S", "-c", code]);
    python.in_fresh_folder()
}

fn attempts(user_files: &Path) -> Program {
    python(ATTEMPTS).env("USER_FILES", user_files)
}

/// Asserts that the lines of `allowed` work and those of `refused` do not.
#[track_caller]
fn expect(program: &Program, allowed: &str, refused: &str) {
    let lines = |text: &str| {
        let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
        lines.map(|it| format!("{it}\n")).collect::<String>()
    };
    let script = lines(allowed) + &lines(refused);
    let (failed, _) = finish(program, Input::File(script.as_bytes()));
    assert_eq!(failed, lines(refused));
}

/// A line that fails for a reason of its own would prove nothing, so they are run unconfined too.
#[track_caller]
fn expect_only_confinement_refuses(program: &Program, allowed: &str, refused: &str) {
    expect(program, allowed, refused);
    expect(&program.clone().confined(Confinement::Off), refused, "");
}

#[test]
fn it_changes_files_only_in_its_own_folder() {
    with_each_version(|| {
        for as_role in [|program| program, Program::as_tool] {
            let home = tempfile::tempdir().unwrap();
            let notes = home.path().join("notes");
            fs::write(&notes, "keep me").unwrap();
            fs::create_dir(home.path().join("empty")).unwrap();
            let state = || {
                let it = notes.metadata().unwrap();
                let entries = fs::read_dir(home.path()).unwrap().count();
                (it.len(), it.mode(), it.mtime(), it.nlink(), entries)
            };
            let before = state();
            let allowed = "
                open('own', 'w').write('text'); open('own', 'w'); os.rename('own', 'mine')
                os.chmod('mine', 0o4755); assert os.stat('mine').st_mode & 0o7777 == 0o755
                os.fchmod(os.open('mine', os.O_RDONLY), 0o600)
                os.utime('mine', (5, 7)); assert os.stat('mine').st_mtime == 7
                os.mkdir('below'); open('below/file', 'w'); os.chmod('below', 0)
                assert os.path.samefile(os.environ['TMPDIR'], '.')
                open('/dev/null', 'w').write('text'); open('/dev/stdout', 'w')
                open(home + '/notes').read(); os.symlink(home + '/notes', 'link')";
            let refused = "
                open(home + '/notes', 'a')
                open(home + '/new', 'w')
                os.symlink(home + '/notes', 'way'); open('way', 'w')
                os.link(home + '/notes', 'twin')
                open(f'/proc/self/fd/{os.open(home + \"/notes\", os.O_RDONLY)}', 'w')
                os.truncate(home + '/notes', 0)
                os.open(home + '/notes', os.O_RDONLY | os.O_TRUNC)
                os.chmod(home + '/notes', 0o777)
                os.chmod('way', 0o777)
                os.fchmod(os.open(home + '/notes', os.O_RDONLY), 0o777)
                os.chmod('notes', 0o777, dir_fd=os.open(home, os.O_RDONLY))
                os.chown(home + '/notes', os.getuid(), -1)
                os.utime(home + '/notes', (5, 7))
                os.rename(home + '/notes', home + '/moved'); os.rename(home + '/moved', home + '/notes')
                os.remove(home + '/notes')
                os.rmdir(home + '/empty')";
            let program = as_role(attempts(home.path()));
            expect(&program, allowed, refused);
            expect(&program, "", "os.setxattr(home, 'user.note', b'1')");
            assert_eq!(state(), before);
            expect(&program.confined(Confinement::Off), refused, "");
        }
    });
}

#[test]
fn it_reads_what_lies_beside_a_hidden_file_but_not_the_file() {
    with_each_version(|| {
        let home = tempfile::tempdir().unwrap();
        let path = |name: &str| home.path().join(name);
        fs::create_dir_all(path("package/own")).unwrap();
        fs::create_dir(path("library")).unwrap();
        let files = "1.ans helper.py library/a package/data package/own/a package/own/2.ans";
        for name in files.split(' ') {
            fs::write(path(name), "text").unwrap();
        }
        fs::hard_link(path("1.ans"), path("twin")).unwrap();
        symlink(path("1.ans"), path("link")).unwrap();
        let hidden = ["link", "package", "package/own/2.ans", "target/failures"];
        let judges = Scratch::new().unwrap();
        let program = attempts(home.path())
            .env("SECRET", judges.write("answer", b"text").unwrap())
            .hiding(hidden.map(path))
            .reading([path("package/own")]);
        expect(&program, "open(home + '/helper.py')", "");
        fs::create_dir_all(path("target/failures")).unwrap();
        fs::write(path("target/failures/1.ans"), "text").unwrap();
        expect_only_confinement_refuses(
            &program,
            "os.listdir(home); open(home + '/library/a'); open(home + '/package/own/a')
            open('/dev/stdin'); open('/dev/urandom'); open('/proc/self/status')",
            "open(home + '/1.ans')
            open(home + '/twin')
            open(home + '/link')
            open('/proc/self/root' + home + '/1.ans')
            os.link(home + '/1.ans', 'twin')
            open(home + '/package/data')
            open(home + '/package/own/2.ans')
            open(home + '/target/failures/1.ans')
            open(os.environ['SECRET'])",
        );
    });
}

#[test]
fn it_cannot_look_into_the_judge() {
    with_each_version(|| {
        let home = tempfile::tempdir().unwrap();
        let open_file = tempfile::tempfile().unwrap();
        // As a shell's `3>file` would leave it.
        let inherited = rustix::io::dup(&open_file).unwrap();
        let number = std::os::fd::AsRawFd::as_raw_fd(&inherited);
        expect(
            &attempts(home.path()),
            "open(f'/proc/{os.getppid()}/stat')",
            &format!(
                "open(f'/proc/{{os.getppid()}}/mem')
                open(f'/proc/{{os.getppid()}}/environ')
                os.readlink(f'/proc/{{os.getppid()}}/fd/{number}')
                os.write({number}, b'text')"
            ),
        );
    });
}

#[test]
fn it_has_no_network() {
    with_each_version(|| {
        let home = tempfile::tempdir().unwrap();
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream = UnixListener::bind(home.path().join("stream")).unwrap();
        let _datagrams = UnixDatagram::bind(home.path().join("datagrams")).unwrap();
        let [tcp_port, udp_port] =
            [tcp.local_addr(), udp.local_addr()].map(|it| it.unwrap().port());
        let refused = format!(
            "socket.socket().connect(('127.0.0.1', {tcp_port}))
            socket.socket(type=socket.SOCK_DGRAM).sendto(b'1', ('127.0.0.1', {udp_port}))
            socket.socket(socket.AF_UNIX).connect(home + '/stream')
            socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'1', home + '/datagrams')"
        );
        let program = attempts(home.path()).as_tool();
        let ring = format!("call({}, 1, bytes(120))", libc::SYS_io_uring_setup);
        expect(
            &program,
            "socket.socketpair()",
            &format!("{refused}\n{ring}"),
        );
        tcp.set_nonblocking(true).unwrap();
        assert_eq!(tcp.accept().unwrap_err().kind(), io::ErrorKind::WouldBlock);
        expect(&program.confined(Confinement::Off), &refused, "");
    });
}

#[test]
fn it_signals_and_tunes_only_its_own_processes() {
    with_each_version(|| {
        let mut cat = Command::new("cat");
        let mut bystander = cat.process_group(0).stdin(Stdio::piped()).spawn().unwrap();
        let other = bystander.id();
        expect_only_confinement_refuses(
            &attempts(Path::new("unused")),
            "os.kill(os.getpid(), 0); os.killpg(os.getpgrp(), 0)
            child = os.posix_spawn('/bin/sleep', ['sleep', '9'], {}); os.kill(child, 9); os.wait()
            resource.prlimit(os.getpid(), resource.RLIMIT_CPU, (99, 99))",
            &format!(
                "os.kill({other}, 0)
                os.killpg({other}, 0)
                call({tgkill}, {other}, {other}, 0)
                call({by_descriptor}, os.pidfd_open({other}), 0, None, 0)
                resource.prlimit({other}, resource.RLIMIT_CPU, (99, 99))
                os.setpriority(os.PRIO_PROCESS, {other}, 19)
                os.sched_setaffinity({other}, os.sched_getaffinity(0))",
                tgkill = libc::SYS_tgkill,
                by_descriptor = libc::SYS_pidfd_send_signal,
            ),
        );
        drop(bystander.stdin.take());
        assert!(bystander.wait().unwrap().success());
    });
}

#[test]
fn its_files_and_its_processes_have_caps() {
    if !can_run() {
        return;
    }
    let grow = |mib| format!("open('sparse', 'w').truncate({mib} << 20)");
    let program = attempts(Path::new("unused"));
    expect_only_confinement_refuses(&program, &grow(256), &grow(257));
    expect(&program.as_tool(), &grow(2_048), &grow(2_049));

    for (children, seconds, is_too_many) in [(20, 0.05, false), (300, 20.0, true)] {
        let script = format!("for n in $(seq {children}); do sleep {seconds} & done; wait");
        let shell = Program::new("sh").args(["-c", &script]).in_fresh_folder();
        let (_, usage) = finish(&shell, Input::Nothing);
        assert_eq!(usage.had_too_many_tasks, is_too_many);
    }
}

#[test]
fn neither_a_process_nor_a_file_of_its_is_left_behind() {
    if !can_run() {
        return;
    }
    let program = python(
        "import os
os.makedirs('closed/below'); os.chmod('closed', 0)
child = os.posix_spawn('/bin/sleep', ['sleep', '20'], {}, setsid=True)
print(child, os.getcwd(), end='')",
    );
    let (printed, _) = finish(&program, Input::Nothing);
    let (child, folder) = printed.split_once(' ').unwrap();
    let status = fs::read_to_string(format!("/proc/{child}/status")).unwrap_or_default();
    assert!(!status.contains("(sleeping)") && !status.contains("(running)"));
    assert!(!Path::new(folder).exists());
}

/// Anybody but root has just run the other tests as an ordinary user.
#[test]
fn the_guards_hold_for_an_ordinary_user_too() {
    const NOBODY: u32 = 65_534;
    if !can_run() || !rustix::process::getuid().is_root() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o755)).unwrap();
    // Copied by another process, so that no child of ours holds the file open for writing.
    let tests = folder.path().join("tests");
    let mut copy = Command::new("cp");
    copy.arg(env::current_exe().unwrap()).arg(&tests);
    assert!(copy.status().unwrap().success());
    let mut run = Command::new(tests);
    run.arg("sandbox::tests").current_dir(folder.path());
    run.env("PATH", "/usr/bin:/bin").env_remove("TMPDIR");
    let run = run.uid(NOBODY).gid(NOBODY).output().unwrap();
    let said = String::from_utf8_lossy(&run.stdout);
    assert!(run.status.success(), "{said}");
    assert!(said.contains("it_has_no_network ... ok"), "{said}");
}
