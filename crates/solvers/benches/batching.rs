//! Times the contrived-intelligence solver at N = 100,000 over real pipes, with its batches and
//! with one question at a time. The judge replies line by line from a table, so the waiting that
//! batches save is not drowned in its thinking.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use protocol::Channel;

const LIMIT: u32 = 100_000;
const ROUNDS: usize = 21;

fn main() -> io::Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("batched") => return solve(io::stdin().lock(), io::stdout().lock()),
        Some("one-at-a-time") => return solve_one_at_a_time(),
        _ => {}
    }
    let (mut batched, mut single) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        batched.push(play("batched")?);
        single.push(play("one-at-a-time")?);
    }
    assert!(batched
        .iter()
        .chain(&single)
        .all(|game| game.answer == batched[0].answer));
    let (fast, slow) = (median(&batched), median(&single));
    let ratio = slow.as_secs_f64() / fast.as_secs_f64();
    println!("batched {fast:.1?}, one at a time {slow:.1?}: {ratio:.1} times as fast");
    println!("peak memory, batched: {}", batched[0].peak_memory);
    Ok(())
}

/// Plays one game, and then reports the process's peak memory where Linux shows it.
fn solve(input: impl BufRead, output: impl Write) -> io::Result<()> {
    solvers::contrived_intelligence::solve(&mut Channel::new(input, output)).expect("a fair judge");
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    writeln!(io::stdout(), "{}", peak.unwrap_or("not measured").trim())
}

/// Runs the very same solver, but lets each question out only when its reply is wanted.
fn solve_one_at_a_time() -> io::Result<()> {
    let held = Held::default();
    solve(BufReader::new(&held), &held)
}

#[derive(Default)]
struct Held(Cell<io::Cursor<Vec<u8>>>);

impl Write for &Held {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        match lines.starts_with(b"?") {
            true => self.0.set(io::Cursor::new(lines.to_vec())),
            false => io::stdout().write_all(lines)?,
        }
        Ok(lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

impl Read for &Held {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (mut questions, mut question) = (self.0.take(), String::new());
        questions.read_line(&mut question)?;
        self.0.set(questions);
        io::stdout().write_all(question.as_bytes())?;
        io::stdin().read(buffer)
    }
}

struct Game {
    time: Duration,
    answer: String,
    peak_memory: String,
}

/// Judges x^2 + 1, which has two roots modulo a prime of the form 4k + 1 and none modulo 4k + 3.
fn play(mode: &str) -> io::Result<Game> {
    let started = Instant::now();
    let mut command = Command::new(std::env::current_exe()?);
    let mut child = command
        .arg(mode)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut to_solver = child.stdin.take().expect("a pipe");
    let mut lines = BufReader::new(child.stdout.take().expect("a pipe")).lines();
    to_solver.write_all(format!("{LIMIT}\n").as_bytes())?;
    let answer = loop {
        let line = lines.next().expect("an answer")?;
        match line
            .strip_prefix("? ")
            .and_then(|k| k.parse::<usize>().ok())
        {
            Some(prime) => to_solver.write_all([b"0\n", b"2\n", b"1\n", b"0\n"][prime % 4])?,
            None => break line,
        }
    };
    let time = started.elapsed();
    let peak_memory = lines.next().expect("a report")?;
    child.wait()?;
    Ok(Game {
        time,
        answer,
        peak_memory,
    })
}

fn median(games: &[Game]) -> Duration {
    let mut times: Vec<_> = games.iter().map(|game| game.time).collect();
    times.sort();
    times[times.len() / 2]
}
