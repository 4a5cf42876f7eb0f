//! An interactor such as a user might write, which behaves as its first argument says.
//!
//! Its case file holds M. It opens as Guess the modulo does, replies 0 to every question, and
//! exits as soon as it has read an answer. Three more arguments mean Kattis's style.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;
use std::{env, fs, process, thread};

fn main() {
    let behaviour = env::args().nth(1).expect("a behaviour");
    if behaviour == "exchanges" {
        return exchanges();
    }
    if behaviour == "cannot-begin" {
        finish(2, "no such script");
    }
    let modulus = fs::read_to_string(env::args().nth(2).expect("a case")).unwrap();
    println!("3\n3 5");
    let mut questions = 0;
    for line in io::stdin().lines() {
        match behaviour.as_str() {
            "crash" => process::abort(),
            "fail" => finish(3, "my own mistake"),
            "throw" => finish(1, "Traceback (most recent call last):\nKeyError: 7"),
            "slow" => thread::sleep(Duration::from_millis(1_400)),
            _ => {}
        }
        match line.unwrap().split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            ["?", _] if questions == 999 => finish(1, "too many questions"),
            ["?", p] if p.starts_with('-') => finish(1, "p is negative"),
            ["?", _] if behaviour == "no-flush" => {
                let unflushed = Box::leak(Box::new(BufWriter::new(io::stdout())));
                writeln!(unflushed, "0").unwrap();
            }
            ["?", _] if behaviour == "reply-from-thread" => {
                thread::spawn(|| {
                    thread::sleep(Duration::from_millis(500));
                    println!("0");
                });
            }
            ["?", _] => {
                questions += 1;
                println!("0");
            }
            ["!", answer] if answer == modulus.trim() => finish(0, "right"),
            ["!", answer] => finish(1, &format!("{answer} is not it")),
            _ => finish(2, "neither a question nor an answer"),
        }
    }
    finish(2, "no answer");
}

/// Exits with testlib's `code`, or with its counterpart in Kattis's style.
fn finish(code: i32, message: &str) -> ! {
    let Some(feedback) = env::args()
        .nth(4)
        .filter(|last| last.ends_with(['/', '\\']))
    else {
        eprintln!("{message}");
        process::exit(code);
    };
    assert!(
        Path::new(&env::args().nth(3).unwrap()).is_file(),
        "the answer file is missing"
    );
    fs::write(feedback + "judgemessage.txt", message).unwrap();
    process::exit([42, 43, 43, 1][code as usize]);
}

/// The benchmark's judge, which does the least that one could.
fn exchanges() {
    println!("1");
    for line in io::stdin().lines() {
        match line.unwrap().chars().next() {
            Some('?') => println!("1"),
            Some('!') => return,
            _ => break,
        }
    }
    finish(2, "no answer");
}
