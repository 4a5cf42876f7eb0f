//! A contestant that behaves as its first argument says, mostly badly.
//!
//! It plays Guess the modulo and takes M to be 7. A second argument names a file, to which each of
//! its processes adds its id.
#![expect(
    clippy::zombie_processes,
    reason = "ending the children is the runner's job"
)]

use std::fs::File;
use std::hint::black_box;
use std::io::{self, BufWriter, Read, Write};
use std::process::{self, Child, Command};
use std::time::Duration;
use std::{env, thread};

const MIB: usize = 1 << 20;

fn main() {
    let behaviour = env::args().nth(1).expect("a behaviour");
    note_process(process::id());
    match behaviour.as_str() {
        "sleep" => sleep_forever(),
        "spin" => spin_forever(),
        "hold-40-mib" => hold_forever(40 * MIB),
        "exit-at-once" => {}
        "ask-50-times" => (0..50).for_each(|_| ask()),
        "exchanges" => exchanges(),
        "slow-start" => {
            thread::sleep(Duration::from_millis(1_200));
            read_opening();
            win();
        }
        _ => {
            read_opening();
            play(&behaviour);
        }
    }
}

fn play(behaviour: &str) {
    match behaviour {
        "win" => win(),
        "crlf" => {
            say(b"\r\n?\t1 \r\n");
            read_line();
            say(b"! 7\r\n\r\n");
        }
        "no-last-line-break" => say(b"! 7"),
        "ask-ahead" => say(("? 1\n".repeat(999) + "! 7\n").as_bytes()),
        "read-to-the-end" => {
            win();
            io::stdin().read_to_end(&mut Vec::new()).unwrap();
        }
        "binary-stderr" => {
            let bytes: Vec<u8> = (0..=255).collect();
            io::stderr()
                .write_all(&bytes.repeat(20 * MIB / 256))
                .unwrap();
            win();
        }
        "leave-child" => {
            start(&mut relative("sleep"));
            win();
        }
        #[cfg(unix)]
        "leave-child-outside-group" => {
            start(std::os::unix::process::CommandExt::process_group(
                &mut relative("sleep"),
                0,
            ));
            win();
        }
        "busy-helper" => win_from_helper(|| {
            let started = std::time::Instant::now();
            while started.elapsed() < Duration::from_millis(600) {}
        }),
        "sleeping-helper" => win_from_helper(|| thread::sleep(Duration::from_millis(600))),

        "wrong-answer" => {
            eprintln!("I think it is \x1b[1m8");
            ask();
            say(b"! 8\n");
        }
        "wrong-without-reading" => say(b"? 1\n! 8"),
        "ask-forever" => loop {
            say(b"? 1\n");
        },
        "bad-question-then-crash" => {
            say(b"? -1\n");
            process::abort();
        }

        "close-and-sleep" => {
            close_output();
            sleep_forever();
        }
        "ask-and-exit" => ask(),
        "endless-line" => loop {
            say(&[b'7'; 1 << 16]);
        },
        "endless-spaces" => loop {
            say(&[b' '; 1 << 16]);
        },
        "endless-lines" => loop {
            say(&[[b' '; (1 << 16) - 1].as_slice(), b"\n"].concat());
        },
        "invalid-utf8" => {
            say(b"? \xff\xfe\n");
            read_line();
        }
        "output-after-answer" => say(b"! 7\nbye\n"),
        "late-output" => {
            win();
            thread::sleep(Duration::from_millis(100));
            say(b"bye\n");
        }

        "answer-then-exit-3" => {
            win();
            process::exit(3);
        }
        "crash-mid-number" => {
            say(b"! 1");
            process::abort();
        }
        // SAFETY: none; the point is to crash, and the first page is never mapped.
        "segfault" => unsafe { black_box(8 as *mut u8).write_volatile(1) },

        "no-flush" => {
            let mut buffered = BufWriter::new(io::stdout());
            writeln!(buffered, "? 1").unwrap();
            read_line();
        }
        "no-flush-in-thread" => thread::spawn(|| play("no-flush")).join().unwrap(),
        "no-line-break" => {
            say(b"? 1");
            read_line();
        }
        "never-exit" => {
            win();
            sleep_forever();
        }

        "endless-stderr" => loop {
            io::stderr().write_all(&[b'x'; 1 << 16]).unwrap();
        },
        "spin-in-child" => drop(start(&mut relative("spin")).wait()),
        "touch-100-mib" => {
            black_box(vec![1_u8; 100 * MIB]);
            win();
        }
        "reserve-1-gib" => {
            black_box(Vec::<u8>::with_capacity(1_024 * MIB));
            win();
        }
        "allocate-forever" => {
            // The bound keeps the machine safe if the runner is broken.
            (0..2_048).for_each(|_| std::mem::forget(black_box(vec![1_u8; MIB])));
            sleep_forever();
        }
        "hold-40-mib-twice" => {
            start(&mut relative("hold-40-mib"));
            hold_forever(40 * MIB);
        }
        _ => panic!("unknown behaviour {behaviour}"),
    }
}

fn win() {
    ask();
    say(b"! 7\n");
}

/// The main thread is blocked on its input all the while that a helper does `work`.
fn win_from_helper(work: fn()) {
    thread::spawn(move || {
        work();
        say(b"? 1\n");
    });
    read_line();
    say(b"! 7\n");
}

/// The benchmark's game: Contrived Intelligence with N = 1, one question at a time.
fn exchanges() {
    read_line();
    (0..9_592).for_each(|_| ask());
    say(b"! 1\n");
}

fn ask() {
    say(b"? 1\n");
    read_line();
}

fn say(bytes: &[u8]) {
    let mut output = io::stdout();
    output
        .write_all(bytes)
        .and_then(|()| output.flush())
        .unwrap();
}

fn read_opening() {
    read_line();
    read_line();
}

fn read_line() {
    assert_ne!(
        io::stdin().read_line(&mut String::new()).unwrap(),
        0,
        "the input ended"
    );
}

fn close_output() {
    // SAFETY: nothing uses standard output after this.
    #[cfg(unix)]
    drop(unsafe { <File as std::os::fd::FromRawFd>::from_raw_fd(1) });
    #[cfg(windows)]
    {
        use std::os::windows::io::{AsRawHandle, FromRawHandle};
        drop(unsafe { File::from_raw_handle(io::stdout().as_raw_handle()) });
    }
}

/// Long enough for any test, and still gone in the end if the runner is broken.
fn sleep_forever() {
    thread::sleep(Duration::from_secs(300));
}

fn spin_forever() {
    thread::spawn(|| {
        sleep_forever();
        process::exit(0);
    });
    loop {
        black_box(());
    }
}

fn hold_forever(bytes: usize) {
    let _held = black_box(vec![1_u8; bytes]);
    sleep_forever();
}

fn relative(behaviour: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg(behaviour);
    command
}

fn start(command: &mut Command) -> Child {
    let child = command.spawn().unwrap();
    note_process(child.id());
    child
}

fn note_process(id: u32) {
    if let Some(path) = env::args_os().nth(2) {
        let mut file = File::options()
            .create(true)
            .append(true)
            .open(path)
            .unwrap();
        file.write_all(format!("{id}\n").as_bytes()).unwrap();
    }
}
